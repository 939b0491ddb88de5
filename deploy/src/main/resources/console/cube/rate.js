import { card } from "../parts/blocks.js";
import { h } from "../parts/dom.js";
import { rate } from "../parts/format.js";
import { MAX_SERIES, plot } from "../parts/plot.js";

const LEAST_SECONDS = 30;

/** Events a second since the console was opened: of one cube, or else of the largest. */
export function rateCard({ watch, signal }, name) {
  const element = h("div.plot");
  const draw = plot(element, signal, 168);

  watch.follow(signal, () => {
    const names = name
      ? [name]
      : (watch.cubes ?? [])
          .toSorted((a, b) => b.accepted - a.accepted)
          .filter((cube, index) => index === 0 || cube.accepted > 0)
          .slice(0, MAX_SERIES)
          .map((cube) => cube.name)
          .sort();
    if (!names.length) return;
    const times = watch.readings.map(({ time }) => time / 1000);
    const last = times.at(-1);
    draw({
      x: {
        label: "Time",
        values: times,
        texts: times.map((time) => new Date(time * 1000).toLocaleTimeString("en-GB")),
        offset: -60 * new Date().getTimezoneOffset(),
        range: [Math.min(times[0], last - LEAST_SECONDS), last],
      },
      series: names.map((label) => {
        const values = watch.readings.map(({ rates }) => rates.get(label) ?? null);
        return { label, values, texts: values.map(rate) };
      }),
    });
  });
  return card("Events per second", element);
}
