// Lines and points over an axis of time or numbers, drawn by uPlot.
import uPlot from "../vendor/uplot/uPlot.esm.js";
import { brief } from "./format.js";
import { color, themes } from "./theme.js";

export const MAX_SERIES = 8;

const ROUND_STEPS = Array.from({ length: 150 }, (_, step) =>
  Number(`${[1, 2, 5][step % 3]}e${Math.floor(step / 3) - 12}`),
);
const TIME_TICKS = [
  [86400 * 365, "{YYYY}"],
  [86400 * 28, "{MMM} {YYYY}"],
  [86400, "{D} {MMM}"],
  [60, "{HH}:{mm}", null, null, "\n{D} {MMM}", null, null, null, 1],
  [1, "{HH}:{mm}:{ss}"],
  [0.001, "{ss}.{fff}"],
];

/**
 * Gives a function that draws in the element, and can be called again with newer data:
 * - `x`: `label`, ascending `values`, their `texts`, and perhaps the `range` to show. Times are in
 *   seconds, and have the `offset` of their zone. `step` is the least distance between ticks.
 * - `series`: each with a `label`, `values` and `texts`. The legend shows the texts.
 * - `points`: whether to leave out the lines.
 */
export function plot(element, signal, height) {
  let chart, current, shape;

  function build() {
    chart?.destroy();
    chart = new uPlot({ ...options(() => current), ...size() }, columns(current), element);
  }

  const size = () => ({ width: element.clientWidth, height });
  const resizes = new ResizeObserver(() => requestAnimationFrame(() => chart?.setSize(size())));
  resizes.observe(element);
  themes.addEventListener("change", () => chart && build(), { signal });
  signal.addEventListener("abort", () => {
    resizes.disconnect();
    chart?.destroy();
    chart = null;
  });

  return (data) => {
    const before = shape;
    current = data;
    shape = JSON.stringify([
      data.x.label,
      data.x.offset,
      data.x.step,
      data.points,
      data.series.map(({ label }) => label),
    ]);
    if (shape === before) chart.setData(columns(data));
    else build();
  };
}

const columns = ({ x, series }) => [x.values, ...series.map(({ values }) => values)];

function options(data) {
  const { x, series, points, firstColor = 0 } = data();
  const timed = x.offset !== undefined;
  const axis = {
    stroke: color("--muted"),
    font: `11px ${getComputedStyle(document.body).fontFamily}`,
    ticks: { show: false },
    grid: { stroke: color("--line"), width: 1 },
  };
  const text = (source) => (chart, value, column, index) => source().texts.at(index ?? -1) ?? "–";
  const sizes = (chart, ticks) =>
    ticks.map(ticks.some((tick) => Math.abs(tick) >= 1e4) ? brief : String);
  const space = (chart, index, min, max, pixels) =>
    Math.max(70, (pixels * (x.step ?? 0)) / (max - min));
  return {
    padding: [12, 24, 0, 0],
    cursor: { y: false, drag: { x: false } },
    tzDate: (seconds) => uPlot.tzDate(new Date((seconds + x.offset) * 1000), "Etc/UTC"),
    scales: {
      x: { time: timed, range: (chart, min, max) => data().x.range ?? [min, max] },
      y: {
        range: (chart, min, max) =>
          uPlot.rangeNum(Math.min(0, min), Math.max(0, max) || (min ? 0 : 1), 0.1, true),
      },
    },
    axes: [
      {
        ...axis,
        grid: { show: false },
        size: 36,
        space,
        ...(timed
          ? { values: TIME_TICKS }
          : { incrs: ROUND_STEPS, values: (chart, ticks) => ticks.map(String) }),
      },
      { ...axis, size: 52, incrs: ROUND_STEPS, values: sizes },
    ],
    series: [
      { label: x.label, value: text(() => data().x) },
      ...series.map(({ label }, index) => {
        const stroke = color(`--series-${((firstColor + index) % MAX_SERIES) + 1}`);
        return {
          label,
          stroke,
          width: 1.75,
          value: text(() => data().series[index]),
          fill: series.length === 1 && !points ? stroke.replace(")", ", 0.1)") : undefined,
          points: { size: points ? 6 : 4, fill: stroke, ...(points && { show: true }) },
          ...(points && { paths: () => null }),
        };
      }),
    ],
  };
}
