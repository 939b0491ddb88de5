import { table, tags } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";

/** The columns, what a query can do with each, and how well recent events filled them. */
export function columnsTab({ watch, signal }, name) {
  const element = h("section.card");
  watch.follow(signal, () => {
    const cube = watch.find(name);
    if (!cube) return;
    const nulls = new Map(Object.entries(cube.null_rates));
    const percent = (share) => (share === undefined ? "–" : `${(100 * share).toFixed(1)}%`);
    patch(
      element,
      table(cube.columns, [
        { title: "Column", wide: true, cell: (column) => h("b", column.name) },
        { title: "Type", cell: (column) => h("code", column.type) },
        {
          title: "Stored as",
          cell: (column) =>
            column.uses.length ? tags(column.uses) : h("span.muted", "Not rolled up"),
        },
        {
          title: "Read from",
          cell: ({ path }) =>
            path.length ? h("code", path.join(".")) : h("span.muted", "Computed"),
        },
        { title: "Recently NULL", number: true, cell: (column) => percent(nulls.get(column.name)) },
      ]),
    );
  });
  return element;
}
