import { h } from "../parts/dom.js";
import { icon } from "../parts/icons.js";
import { call } from "../server/api.js";

export async function samplesOf(cube, signal) {
  return (await call("GET", `cubes/${encodeURIComponent(cube)}/samples`, { signal })).samples;
}

/** Links that run a cube's sample queries. They name a sample, so that no link can run SQL of its own. */
export function sampleLinks(cube, signal) {
  const element = h("div.samples");
  const link = ({ title }) =>
    h(
      "a.sample",
      { href: `#/sql?${new URLSearchParams({ cube, sample: title })}` },
      icon("play"),
      title,
    );
  samplesOf(cube, signal).then(
    (samples) => element.append(...samples.map(link)),
    (error) => element.append(h("span.muted", error.message)),
  );
  return element;
}
