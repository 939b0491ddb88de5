// The sample queries beside the editor, for one cube at a time.
import { samplesOf } from "../cube/samples.js";
import { card } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";
import { icon } from "../parts/icons.js";

export function samplesView({ watch, query, signal }, onPick) {
  const list = h("div.list.questions");
  const cubes = h("select.end", {
    "aria-label": "Cube of the samples",
    onchange: () => choose(cubes.value),
  });
  const element = card("Samples", list, cubes);
  let chosen;

  async function choose(name) {
    chosen = name;
    const button = ({ title, sql }) =>
      h("button", { onclick: () => onPick(sql) }, icon("play"), h("span.clip", title));
    const content = await samplesOf(name, signal).then(
      (samples) => samples.map(button),
      (error) => h("p.muted", error.message),
    );
    if (chosen === name) patch(list, content);
  }

  watch.follow(signal, () => {
    element.hidden = !watch.cubes?.length;
    if (element.hidden) return;
    const largest = watch.cubes.reduce((a, b) => (b.bytes > a.bytes ? b : a));
    const { name } = watch.find(chosen ?? query.get("cube") ?? "") ?? largest;
    patch(
      cubes,
      watch.cubes.map((cube) => h("option", { "data-key": cube.name }, cube.name)),
    );
    if (cubes.value !== name) cubes.value = name;
    if (chosen !== name) choose(name);
  });
  return element;
}
