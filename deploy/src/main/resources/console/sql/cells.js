// An answer's values on the page.
import { h } from "../parts/dom.js";
import { isNumber, isTime, textOf } from "./answer.js";

export function cell(value, column) {
  if (value === null) return h("span.null", "NULL");
  if (isNumber(column)) return grouped(value);
  return h("bdi", isTime(column) ? value.replace("T", " ") : textOf(value));
}

/** Thousands are set apart by the style sheet alone, so what is copied is still a number. */
function grouped(number) {
  const [, digits, rest] = /^(-?\d{5,})(.*)$/.exec(number) ?? [];
  if (!digits) return number;
  return [digits.split(/(?<=\d)(?=(?:\d{3})+$)/).map((group) => h("span.group", group)), rest];
}
