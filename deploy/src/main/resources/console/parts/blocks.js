// The pieces that pages are made of.
import { h } from "./dom.js";

export const card = (title, body, ...tools) =>
  h("section.card", h("header", h("h2", title), tools), body);

/**
 * Each column has a `title` and a `cell` that renders a row. `number` aligns it right. On a narrow
 * screen each row becomes a block of labelled values, in which a `wide` one has a line to itself.
 */
export function table(rows, columns, keyOf = () => null) {
  const cell = (tag, column, content) =>
    h(
      tag,
      {
        class: column.number ? "number" : column.wide && "wide",
        "data-label": typeof column.title === "string" && column.title,
      },
      content,
    );
  const line = (row) =>
    h(
      "tr",
      { "data-key": keyOf(row) },
      columns.map((column) => cell("td", column, column.cell(row))),
    );
  return h(
    "div.scroll",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          columns.map((column) => cell("th", column, column.title)),
        ),
      ),
      h("tbody", rows.map(line)),
    ),
  );
}

/** Each is a label, a value and a remark. */
export function figures(...all) {
  return h(
    "dl.card.figures",
    all.map(([label, value, remark]) =>
      h("div", h("dt", label), h("dd.value", value), remark && h("dd", remark)),
    ),
  );
}

export const tags = (words) =>
  h(
    "span.tags",
    words.map((word) => h("span.tag", word)),
  );

export const meter = (share) =>
  h("span.meter", { style: { "--share": share || 0 }, "aria-hidden": "true" });

/** Radio buttons that look like one switch. Each option is a value and a label. */
export function choices(label, options, chosen, onchange = null) {
  const option = ([value, text]) =>
    h(
      "label",
      h("input", { type: "radio", name: label, value, checked: value === chosen }),
      h("span", text),
    );
  return h(
    "div.choices",
    {
      role: "radiogroup",
      "aria-label": label,
      onchange: onchange && ((event) => onchange(event.target.value)),
    },
    options.map(option),
  );
}
