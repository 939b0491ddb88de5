// The queries that a user has run in this browser.
import { card } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";
import { ago } from "../parts/format.js";

const MAX_ENTRIES = 50;
const MAX_LENGTH = 20000;

export function historyView(user, onPick) {
  const key = `tidecube.history.${user.name}`;
  const read = () => JSON.parse(localStorage.getItem(key) ?? "[]");
  const list = h("div.list.history");
  const clear = h("button.small.quiet.end", { onclick: () => write([]) }, "Clear");

  function write(entries) {
    localStorage.setItem(key, JSON.stringify(entries));
    draw();
  }

  function draw() {
    const entry = ({ sql, time, outcome }) =>
      h(
        "button",
        { onclick: () => onPick(sql), title: sql },
        h("code", sql.replace(/\s+/g, " ")),
        h("small", `${outcome} · ${ago(time, Date.now())}`),
      );
    const entries = read();
    clear.hidden = !entries.length;
    patch(
      list,
      entries.length
        ? entries.map(entry)
        : h("p.muted", "The queries that you run are kept here, in this browser."),
    );
  }

  function add(sql, outcome) {
    if (sql.length > MAX_LENGTH) return;
    const others = read().filter((entry) => entry.sql !== sql);
    write([{ sql, outcome, time: new Date().toISOString() }, ...others].slice(0, MAX_ENTRIES));
  }

  draw();
  return { element: card("History", list, clear), add };
}
