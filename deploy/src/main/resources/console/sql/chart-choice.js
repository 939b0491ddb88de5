// Chooses the chart that fits an answer, from its columns' types and its rows.
import { sum } from "../parts/format.js";
import { MAX_SERIES } from "../parts/plot.js";
import { isNumber, isTime, textOf } from "./answer.js";

const MAX_BARS = 25;
const MAX_BAR_COLUMNS = 4;
const MAX_POINTS = 20000;
/** Series whose sizes differ by more than this get plots of their own. */
const SCALE_FACTOR = 25;

const labelOf = (row, columns) =>
  columns.map(({ index }) => (row[index] === null ? "NULL" : textOf(row[index]))).join(" · ");
const numberOf = (text) => (text !== null && Number.isFinite(Number(text)) ? Number(text) : null);
const size = ({ values }) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** Gives a `kind` of figures, plots or bars with what it needs, and a `note` of anything left out. Or null. */
export function chooseChart(answer) {
  const { rows } = answer;
  const columns = answer.columns.map((column, index) => ({ ...column, index }));
  const numbers = columns.filter(isNumber);
  const labels = columns.filter((column) => !isNumber(column));
  const time = labels.find(isTime);
  if (!rows.length || !numbers.length) return null;
  if (rows.length === 1)
    return labels.length || numbers.length > MAX_SERIES ? null : { kind: "figures" };
  if (rows.length > MAX_POINTS) return null;
  if (!labels.length) return numbers.length > 1 ? overNumbers(rows, numbers) : null;
  const others = labels.filter((column) => column !== time);
  return (time && overTime(rows, time, others, numbers)) || bars(rows, labels, numbers);
}

function bars(rows, labels, numbers) {
  const drawn = rows.slice(0, MAX_BARS);
  return {
    kind: "bars",
    labels: drawn.map((row) => labelOf(row, labels)),
    series: numbers
      .slice(0, MAX_BAR_COLUMNS)
      .map((column) => ({ ...seriesOf(column.name, drawn, column), column })),
    note: rows.length > drawn.length && `The chart has the first ${MAX_BARS} rows.`,
  };
}

function seriesOf(label, rows, { index }) {
  const texts = rows.map((row) => row?.[index] ?? null);
  return { label, texts, values: texts.map(numberOf) };
}

function overNumbers(rows, [first, ...rest]) {
  const sorted = rows
    .filter((row) => numberOf(row[first.index]) !== null)
    .sort((a, b) => a[first.index] - b[first.index]);
  const x = seriesOf(first.name, sorted, first);
  x.step = x.values.every(Number.isInteger) ? 1 : 0;
  if (new Set(x.values).size < 2) return null;
  return plots(
    x,
    rest.map((column) => seriesOf(column.name, sorted, column)),
    new Set(x.values).size < sorted.length,
  );
}

/** A line for each number, or for each label's first number. Null if two rows would share a point. */
function overTime(rows, time, labels, numbers) {
  const byLabel = new Map();
  const texts = new Map();
  for (const row of rows) {
    const seconds = secondsOf(row[time.index]);
    if (Number.isNaN(seconds)) continue;
    const label = labelOf(row, labels);
    if (!byLabel.has(label)) byLabel.set(label, new Map());
    if (byLabel.get(label).has(seconds)) return null;
    byLabel.get(label).set(seconds, row);
    texts.set(seconds, row[time.index]);
  }
  if (texts.size < 2) return null;
  const values = [...texts.keys()].sort((a, b) => a - b);
  const last = texts.get(values.at(-1));
  const x = {
    label: time.name,
    values,
    texts: values.map((seconds) => texts.get(seconds).replace("T", " ")),
    offset: secondsOf(last.replace(OFFSET, "")) - values.at(-1),
    step: time.type === "date" ? 86400 : 0,
  };
  const along = (points) => values.map((seconds) => points.get(seconds));
  if (!labels.length)
    return plots(
      x,
      numbers.map((column) => seriesOf(column.name, along(byLabel.get("")), column)),
    );
  const total = ([, points]) =>
    sum([...points.values()].map((row) => Math.abs(numberOf(row[numbers[0].index]))));
  const series = [...byLabel]
    .sort((a, b) => total(b) - total(a))
    .slice(0, MAX_SERIES)
    .map(([label, points]) => seriesOf(label, along(points), numbers[0]));
  const part =
    byLabel.size > MAX_SERIES ? `, for the largest ${MAX_SERIES} of ${byLabel.size} groups` : "";
  return {
    kind: "plots",
    plots: [{ x, series }],
    note: (part || numbers.length > 1) && `The chart has ${numbers[0].name}${part}.`,
  };
}

const OFFSET = /(?<=T.*)[+-][\d:]+$/;

/** A time without an offset is taken as UTC, so that the browser's own zone never moves it. */
const secondsOf = (text) =>
  Date.parse(text?.includes("T") && !OFFSET.test(text) ? `${text}Z` : text) / 1000;

function plots(x, all, points = false) {
  const groups = [];
  all.slice(0, MAX_SERIES).forEach((series) => {
    const alike = groups.find(
      ([first]) =>
        Math.max(size(first), size(series)) <= SCALE_FACTOR * Math.min(size(first), size(series)),
    );
    if (alike) alike.push(series);
    else groups.push([series]);
  });
  return {
    kind: "plots",
    plots: groups.map((series, index) => ({
      x,
      series,
      points,
      firstColor: groups.slice(0, index).flat().length,
    })),
    note: all.length > MAX_SERIES && `The chart has the first ${MAX_SERIES} columns of numbers.`,
  };
}
