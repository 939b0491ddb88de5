import { card } from "../parts/blocks.js";
import { ask } from "../parts/dialog.js";
import { h, patch } from "../parts/dom.js";
import { ago, count, plural } from "../parts/format.js";
import { attempt, empty, failure, loading } from "../parts/notices.js";
import { call } from "../server/api.js";
import { startJob } from "./actions.js";

const PAGE = 50;

/** The list holds still while it is read. A button offers what has come since. */
export function rejectsTab({ watch, signal }, name) {
  const reasons = h("div");
  const body = h("div", loading());
  const tools = h("div.row.end");
  let rejects = null;
  let more = false;
  let countedAtLoad = 0;

  async function load(earlier) {
    const before = earlier.length ? `&before=${earlier.at(-1).number}` : "";
    if (!earlier.length) countedAtLoad = watch.find(name)?.rejected;
    try {
      const page = (await call("GET", `cubes/${name}/rejects?limit=${PAGE}${before}`, { signal }))
        .rejects;
      rejects = [...earlier, ...page];
      // A short page need not be the last, but the oldest reject has the lowest number.
      more = page.length > 0 && page.at(-1).number > 1;
      draw();
    } catch (error) {
      rejects = null;
      patch(body, failure(error, h("button", { onclick: () => load([]) }, "Try again")));
    }
  }

  async function replay() {
    const text =
      "Reads the kept rejects again with the current definition, and adds those that now fit.";
    if (await ask(signal, { title: "Replay the rejects", action: "Replay now" }, h("p", text))) {
      await startJob(name, "rejects/replay");
    }
  }

  function draw() {
    const cube = watch.find(name);
    if (!cube || !rejects) return;
    const fresh = cube.rejected - countedAtLoad;
    patch(reasons, byReason(Object.entries(cube.rejects_by_reason)));
    patch(
      tools,
      fresh > 0 &&
        h(
          "button.small",
          { "data-key": "new", onclick: () => load([]) },
          `Show ${plural(fresh, "new reject")}`,
        ),
      rejects.length > 0 && h("button.small", { onclick: () => attempt(replay) }, "Replay"),
    );
    patch(
      body,
      rejects.length
        ? h(
            "ol.rejects",
            rejects.map((reject) => entry(reject, watch.now)),
          )
        : empty("No rejects", "A record that does not fit the cube is kept here, with the reason."),
      more && h("footer", h("button", { onclick: () => load(rejects) }, "Show older")),
    );
  }

  watch.follow(signal, draw);
  load([]);
  return h("div.stack", reasons, card("Rejected records", body, tools));
}

function byReason(counts) {
  if (!counts.length) return null;
  const cause = ([reason, records]) => h("span.cause", h("bdi", reason), h("b", count(records)));
  return h(
    "div.labelled",
    h("b", "By cause"),
    h("div.samples", counts.sort(([, a], [, b]) => b - a).map(cause)),
  );
}

function entry(reject, now) {
  const place = reject.file
    ? `${reject.file}, line ${reject.line}`
    : `partition ${reject.partition}, offset ${reject.offset}`;
  return h(
    "li",
    h(
      "div.heading",
      h("b", reject.reason),
      h("small", { title: reject.time }, `${place} · ${ago(reject.time, now)}`),
    ),
    reject.key && h("small", "Key ", h("code", reject.key)),
    h("pre", reject.record),
    reject.record_base64 &&
      h(
        "details",
        h("summary", "This is not UTF-8. Show it in Base64"),
        h("pre", reject.record_base64),
      ),
  );
}
