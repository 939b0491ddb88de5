// Draws the chart that was chosen for an answer.
import { figures } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";
import { plot } from "../parts/plot.js";
import { cell } from "./cells.js";
import { chooseChart } from "./chart-choice.js";

/** Plots are kept from one answer to the next, so that a refresh does not flicker. */
export function chartView(signal) {
  const plots = h("div");
  const rest = h("div");
  const element = h("div.chart", plots, rest);
  let drawn = new AbortController();
  let draws = [];

  function show(answer) {
    const chart = chooseChart(answer);
    const wanted = chart?.plots ?? [];
    element.hidden = !chart;
    if (wanted.length !== draws.length) {
      drawn.abort();
      drawn = new AbortController();
      plots.replaceChildren(...wanted.map(() => h("div.plot")));
      const until = AbortSignal.any([signal, drawn.signal]);
      draws = [...plots.children].map((place) => plot(place, until, wanted.length > 1 ? 170 : 260));
    }
    wanted.forEach((data, index) => draws[index](data));
    patch(
      rest,
      chart?.kind === "bars" && bars(chart),
      chart?.kind === "figures" &&
        figures(
          ...answer.columns.map((column, index) => [
            column.name,
            cell(answer.rows[0][index], column),
          ]),
        ),
      chart?.note && h("small.note", chart.note),
    );
  }

  return { element, show };
}

/** Labels can be long and many, so these bars are text and boxes, which wrap and can be selected. */
function bars({ labels, series }) {
  const barsOf = ({ values, texts, column }, index) => {
    const low = Math.min(0, ...values);
    const at = (value) => (value - low) / (Math.max(0, ...values) - low || 1);
    return values.map((value, row) => {
      const style = {
        "--from": at(Math.min(0, value)),
        "--to": at(Math.max(0, value)),
        "--color": `var(--series-${index + 1})`,
      };
      return [h("div.bar", { style }), h("div.number", cell(texts[row], column))];
    });
  };
  const columns = series.map(barsOf);
  return h(
    "div.scroll",
    h(
      "div.bars",
      { style: { "--columns": series.length } },
      h("div"),
      series.map(({ label }) => h("small.clip", label)),
      labels.map((label, row) => [
        h("bdi.clip", { title: label }, label),
        columns.map((column) => column[row]),
      ]),
    ),
  );
}
