// Every cube at a glance.
import { jobsCard } from "./cube/jobs.js";
import { rateCard } from "./cube/rate.js";
import { sampleLinks } from "./cube/samples.js";
import { freshness, stateBadge } from "./cube/status.js";
import { card, figures, table, tags } from "./parts/blocks.js";
import { h, patch } from "./parts/dom.js";
import { ago, bytes, count, plural, rate, sum } from "./parts/format.js";
import { icon } from "./parts/icons.js";
import { empty, loading } from "./parts/notices.js";
import { poll } from "./server/poll.js";

const CUBES_WITH_SAMPLES = 3;

export function overviewPage(context) {
  const { user, watch, signal } = context;
  const summary = h("div.stack");
  const samples = h("div.body.stack");
  const questions = card("Ask a question", samples);
  const more = h(
    "div.stack",
    questions,
    h("div.pair", rateCard(context), user.operator && jobsCard(context)),
  );
  const lookups = h("div");
  let sampled;

  watch.follow(signal, () => {
    const { cubes } = watch;
    more.hidden = !cubes?.length;
    if (!cubes) return patch(summary, !watch.error && loading());
    patch(summary, cubes.length ? [totals(cubes), cubeTable(cubes, watch)] : welcome(user));
    const names = cubes
      .filter((cube) => cube.bytes > 0)
      .toSorted((a, b) => b.bytes - a.bytes)
      .slice(0, CUBES_WITH_SAMPLES)
      .map((cube) => cube.name)
      .sort();
    if (names.join() === sampled) return;
    sampled = names.join();
    questions.hidden = !names.length;
    samples.replaceChildren(
      ...names.map((name) => h("div.labelled", h("b.clip", name), sampleLinks(name, signal))),
    );
  });
  poll(signal, 5000, "lookups", (reply) =>
    patch(lookups, reply.lookups.length > 0 && lookupTable(reply.lookups, watch)),
  );

  return h(
    "div.stack",
    h(
      "header.title",
      h("h1", "Overview"),
      user.operator && h("a.button.end", { href: "#/new" }, icon("plus"), "New cube"),
    ),
    summary,
    more,
    lookups,
  );
}

function welcome(user) {
  return h(
    "section.card",
    user.operator
      ? empty(
          "No cubes yet",
          "A cube turns a Kafka topic into a SQL table. Pick a topic, and Tidecube proposes one from its events.",
          h("a.button.primary", { href: "#/new" }, "Create a cube"),
        )
      : empty("No cubes to show", "Ask an operator to grant you one."),
  );
}

function totals(cubes) {
  const total = (key) => sum(cubes.map((cube) => cube[key] ?? 0));
  const troubled = cubes.filter(({ state }) => state === "failed" || state === "degraded").length;
  const running = cubes.filter(({ state }) => state === "running").length;
  return figures(
    [
      "Cubes",
      count(cubes.length),
      troubled ? h("span.bad", `${troubled} in trouble`) : `${running} running`,
    ],
    [
      "Events/s",
      rate(cubes.some((cube) => cube.rate !== null) ? total("rate") : null),
      "over all cubes",
    ],
    ["Accepted", count(total("accepted")), "events"],
    ["Lag", count(total("lag")), "records to read"],
    ["Rejected", count(total("rejected")), "records"],
    [
      "Size",
      bytes(total("bytes")),
      plural(sum(cubes.flatMap((cube) => Object.values(cube.segments))), "segment"),
    ],
  );
}

function cubeTable(cubes, watch) {
  const name = (cube) => [
    h("a.name", { href: `#/cubes/${cube.name}` }, cube.name),
    cube.error && h("small.reason", cube.error),
  ];
  return h(
    "section.card",
    table(cubes, [
      { title: "Cube", wide: true, cell: name },
      { title: "State", cell: (cube) => stateBadge(cube.state) },
      { title: "Events/s", number: true, cell: (cube) => rate(cube.rate) },
      { title: "Accepted", number: true, cell: (cube) => count(cube.accepted) },
      { title: "Lag", number: true, cell: (cube) => count(cube.lag) },
      { title: "Freshness", number: true, cell: freshness },
      { title: "Last commit", number: true, cell: (cube) => ago(cube.last_commit, watch.now) },
      { title: "Rejects", number: true, cell: (cube) => count(cube.rejected) },
      { title: "Size", number: true, cell: (cube) => bytes(cube.bytes) },
    ]),
  );
}

function lookupTable(lookups, watch) {
  return card(
    "Lookups",
    table(lookups, [
      { title: "Lookup", cell: (lookup) => h("b", lookup.name) },
      { title: "Key", cell: (lookup) => lookup.key.join(", ") },
      { title: "Columns", cell: (lookup) => tags(Object.keys(lookup.columns)) },
      { title: "Rows", number: true, cell: (lookup) => count(lookup.rows) },
      { title: "Loaded", number: true, cell: (lookup) => ago(lookup.loaded, watch.now) },
    ]),
  );
}
