// An answer as a CSV file that a spreadsheet can open safely.
import { h } from "../parts/dom.js";
import { isNumber, textOf } from "./answer.js";

const NUMBER = /^-?\d[\d.]*(E-?\d+)?$/i;
const FORMULA = /^[\t\r\n]|^[\s\p{C}]*[=+\-@＝＋－＠]/u;

/** A spreadsheet would run text that starts like a formula, even in quotes. An apostrophe stops that. */
const text = (value) => `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;

/** NULL is an empty field, and empty text is two quotes. */
function field(value, column) {
  if (value === null) return "";
  return isNumber(column) && NUMBER.test(value) ? value : text(textOf(value));
}

export function downloadCsv({ columns, rows }) {
  const lines = [
    columns.map(({ name }) => text(name)),
    ...rows.map((row) => row.map((value, index) => field(value, columns[index]))),
  ];
  // Without the byte order mark, Excel does not read UTF-8.
  const file = new Blob(["\uFEFF", lines.map((line) => `${line.join(",")}\r\n`).join("")], {
    type: "text/csv",
  });
  const href = URL.createObjectURL(file);
  h("a", { href, download: "answer.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
