// What an operator can do to a cube.
import { choices } from "../parts/blocks.js";
import { ask } from "../parts/dialog.js";
import { h, patch } from "../parts/dom.js";
import { bytes, plural } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { attempt, failure, loading } from "../parts/notices.js";
import { call } from "../server/api.js";
import { planTable } from "./cuboids.js";

export function actionButtons(context, cube) {
  const button = (label, name, action) =>
    h(
      "button",
      { onclick: () => attempt(() => action(context, cube).then(context.watch.refresh)) },
      icon(name),
      label,
    );
  const stopped = cube.state === "paused" || cube.state === "failed";
  return h(
    "div.row.end",
    button("Compact", "compact", compact),
    button("Optimize", "optimize", optimize),
    cube.topic && (stopped ? button("Resume", "play", resume) : button("Pause", "pause", pause)),
  );
}

/** Starts a job, and goes to where it can be watched. */
export async function startJob(name, path, body) {
  await call("POST", `cubes/${name}/${path}`, { body });
  if (location.hash !== `#/cubes/${name}`) location.hash = `#/cubes/${name}/activity`;
}

async function compact({ signal }, { name }) {
  const levels = [
    ["day", "Days"],
    ["week", "Weeks"],
    ["month", "Months"],
  ];
  const answer = await ask(
    signal,
    { title: `Compact ${name}`, action: "Compact now" },
    h(
      "p",
      "Merges segments up to this level now, open periods too. Queries and ingestion go on, and no answer changes.",
    ),
    choices("Level", levels, "day"),
  );
  if (answer) await startJob(name, "compact", { level: answer.get("Level") });
}

async function optimize({ signal }, { name }) {
  const preview = h("div.stack", loading("Planning…"));
  call("POST", `cubes/${name}/optimize`, { body: { dry_run: true }, signal }).then(
    (plan) => patch(preview, describe(plan)),
    (error) => patch(preview, failure(error)),
  );
  if (await ask(signal, { title: `Optimize ${name}`, action: "Optimize now" }, preview)) {
    await startJob(name, "optimize");
  }
}

function describe(plan) {
  if (!plan.cuboids.length)
    return h("p", "The plan has no cuboids beyond the base, since none would speed a query up.");
  const size = `${bytes(plan.bytes)} of a budget of ${bytes(plan.budget_bytes)}`;
  return [
    h(
      "p",
      `From the recent queries, the plan has ${plural(plan.cuboids.length, "cuboid")}, in ${size}.`,
    ),
    planTable(plan),
  ];
}

const pause = (context, { name }) => call("POST", `cubes/${name}/pause`);

/** The server names its accept-gap option when it has stopped over records that Kafka lost. */
async function resume({ signal }, { name, error }) {
  let answer = new FormData();
  if (/accept.gap/.test(error ?? "")) {
    const accept = h("input", { type: "checkbox", name: "gap" });
    answer = await ask(
      signal,
      { title: `Resume ${name}`, action: "Resume now" },
      h("p", error),
      h("label.inline", accept, "Go on without the lost records. Queries will warn of the gap."),
    );
  }
  if (answer)
    await call("POST", `cubes/${name}/resume`, { body: { accept_gap: answer.has("gap") } });
}
