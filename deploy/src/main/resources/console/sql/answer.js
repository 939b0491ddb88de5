// Runs a query, and keeps every digit of its answer.
import { call } from "../server/api.js";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** JSON.parse would round to a double, so each number comes as its text. A column's type tells them from strings. */
const parseExactly = (json) =>
  JSON.parse(json.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' ? token : `"${token}"`)));

export const query = (sql, signal) =>
  call("POST", "sql", { body: { sql }, signal, read: parseExactly });

export const isNumber = ({ type }) =>
  /^(smallint|integer|bigint|numeric(\(.*\))?|real|double precision)$/.test(type);

export const isTime = ({ type }) => /^(date|timestamp[\w ()]*)$/.test(type);

/** A value that is not NULL as text. An array is written as PostgreSQL does. */
export function textOf(value) {
  if (!Array.isArray(value)) return String(value);
  const element = (each) => {
    if (each === null) return "NULL";
    return /^$|^null$|[\s{},"\\]/i.test(each) ? `"${each.replace(/["\\]/g, "\\$&")}"` : each;
  };
  return `{${value.map(element).join(",")}}`;
}
