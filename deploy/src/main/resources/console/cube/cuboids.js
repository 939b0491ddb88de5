import { card, meter, table, tags } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";
import { bytes, count } from "../parts/format.js";
import { empty, failure, loading } from "../parts/notices.js";
import { poll } from "../server/poll.js";

const ROLES = { root: "Root", raw: "Raw events", derived: "Planned" };

/** The columns that say which cuboid a row is about. */
export const CUBOID_COLUMNS = [
  {
    title: "Cuboid",
    wide: true,
    cell: ({ time, dimensions, measures }) => [
      h("span.row.keys", h("b", `By ${time}`), tags(dimensions)),
      h("small.measures", measures.join(", ")),
    ],
  },
  { title: "Rows", number: true, cell: (cuboid) => count(cuboid.rows) },
];

export function cuboidsTab({ watch, signal }, name) {
  const body = h("div", loading());
  const draw = ({ cuboids }) =>
    patch(
      body,
      cuboids.length
        ? storedTable(cuboids)
        : empty("No cuboids yet", "The first is written with the first events."),
    );
  poll(
    signal,
    3000,
    `cubes/${name}/cuboids`,
    draw,
    (error) => watch.error || patch(body, failure(error)),
  );
  return card(
    "Cuboids",
    body,
    h("span.muted", "Hits are the recent reads that each would now serve best."),
  );
}

function storedTable(cuboids) {
  const measured = (title, key, format) => {
    const most = Math.max(...cuboids.map((cuboid) => cuboid[key]));
    return {
      title,
      number: true,
      cell: (cuboid) => [format(cuboid[key]), meter(cuboid[key] / most)],
    };
  };
  return table(cuboids, [
    ...CUBOID_COLUMNS,
    { title: "Segments", number: true, cell: (cuboid) => count(cuboid.segments) },
    measured("Size", "bytes", bytes),
    measured("Hits", "hits", count),
    { title: "Kind", cell: ({ role }) => ROLES[role] },
  ]);
}

export function planTable({ cuboids }) {
  return table(cuboids, [
    ...CUBOID_COLUMNS,
    { title: "Size", number: true, cell: (cuboid) => bytes(cuboid.bytes) },
    {
      title: "Queries helped",
      number: true,
      cell: ({ helps }) => h("span", { title: helps.join("\n\n") }, count(helps.length)),
    },
  ]);
}
