// One answer: how far it can be trusted, its chart, its rows and its route.
import { CUBOID_COLUMNS } from "../cube/cuboids.js";
import { card, table } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";
import { count, plural } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { empty, notice } from "../parts/notices.js";
import { isNumber, textOf } from "./answer.js";
import { cell } from "./cells.js";
import { chartView } from "./chart.js";
import { downloadCsv } from "./csv.js";

const PAGE = 200;

export function resultView(signal) {
  const summary = h("header");
  const warnings = h("div.body.stack");
  const chart = chartView(signal);
  const rows = h("div.rows");
  const more = h("div.stack");
  const element = h(
    "div.stack",
    { hidden: true },
    h("section.card.result", summary, warnings, chart.element, rows),
    more,
  );
  let limit = PAGE;

  /** A refresh keeps as many rows open as there were. */
  function show(answer, refreshed) {
    if (!refreshed) limit = PAGE;
    element.hidden = false;
    patch(summary, summaryOf(answer));
    patch(
      warnings,
      !answer.exact &&
        notice(
          "warn",
          "This answer is approximate: it comes from a sketch, or from a top-N that could not be proven.",
        ),
      answer.warnings.map((warning) => notice("warn", warning)),
    );
    chart.show(answer);
    showRows(answer);
    patch(
      more,
      answer.bounds && boundsCard(answer.bounds),
      answer.stats.routes.length > 0 && routeCard(answer.stats.routes),
    );
  }

  function showRows(answer) {
    const columns = answer.columns.map((column, index) => ({
      title: [h("bdi", column.name), h("small", column.type)],
      number: isNumber(column),
      cell: (row) => cell(row[index], column),
    }));
    const onclick = () => {
      limit += PAGE;
      showRows(answer);
    };
    const left = answer.rows.length - limit;
    patch(
      rows,
      table(answer.rows.slice(0, limit), columns),
      !answer.rows.length && empty("No rows", "Nothing matches this query."),
      left > 0 &&
        h(
          "footer",
          h("button", { onclick }, "Show more"),
          h("span.muted", `${count(left)} more. The CSV file has them all.`),
        ),
    );
  }

  return { element, show };
}

function summaryOf(answer) {
  const { elapsed_ms, rows_scanned, cached } = answer.stats;
  const time = `${elapsed_ms < 10 ? Number(elapsed_ms).toFixed(1) : count(elapsed_ms)} ms`;
  const work = cached ? "from the cache" : `${plural(Number(rows_scanned), "stored row")} read`;
  return [
    answer.exact ? h("span.badge.exact", "Exact") : h("span.badge.approximate", "≈ Approximate"),
    h(
      "span",
      { role: "status" },
      h("b", plural(answer.rows.length, "row")),
      h("span.muted", ` in ${time}, ${work}`),
    ),
    h("button.small.end", { onclick: () => downloadCsv(answer) }, icon("download"), "Export CSV"),
  ];
}

function boundsCard(bounds) {
  const bound = (title, key) => ({
    title,
    number: true,
    cell: (each) => cell(each[key], { type: "numeric" }),
  });
  const key = { title: "Key", cell: (each) => h("bdi", textOf(each.key)) };
  return card(
    "Bounds of the top-N",
    table(bounds.slice(0, PAGE), [key, bound("At least", "at_least"), bound("At most", "at_most")]),
  );
}

function routeCard(routes) {
  const segments = ({ levels }) =>
    h(
      "span.tags",
      Object.entries(levels).map(([level, number]) =>
        h("span.tag", h(`span.swatch.${level}`), `${number} ${level}`),
      ),
    );
  return card(
    "Route",
    table(
      routes.map((route) => ({ ...route, ...route.cuboid })),
      [
        ...CUBOID_COLUMNS,
        { title: "Cube", cell: ({ cube }) => h("a", { href: `#/cubes/${cube}` }, cube) },
        { title: "Segments", cell: segments },
        { title: "Why this cuboid", wide: true, cell: ({ reason }) => h("small.reason", reason) },
      ],
    ),
  );
}
