// The schema beside the editor.
import { card } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";

/** Choosing a column puts its name into the query. */
export function tablesView(schema, insert) {
  const list = h("div.list.tables");

  function draw() {
    const column = ({ name, type, uses }) =>
      h(
        "button",
        { onclick: () => insert(schema.quote(name)), title: [type, ...uses].join(", ") },
        h("span.clip", name),
        h("small.clip", uses[0] ?? type),
      );
    const table = ({ name, kind, columns }) =>
      h(
        "details",
        { "data-key": name, open: tables.length === 1 },
        h("summary", h("b.clip", name), h("small", kind)),
        columns.map(column),
      );
    const tables = schema.tables();
    patch(list, tables.length ? tables.map(table) : h("p.muted", "There are no tables yet."));
  }

  return { element: card("Tables", list), draw };
}
