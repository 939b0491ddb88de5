// The cube file of a cube that exists.
import { card } from "../parts/blocks.js";
import { ask } from "../parts/dialog.js";
import { h, patch } from "../parts/dom.js";
import { openEditor } from "../parts/editor.js";
import { attempt, failure, loading, toast } from "../parts/notices.js";
import { call } from "../server/api.js";
import { fileEditor } from "./file-editor.js";

export function definitionTab(context, name) {
  const { user, signal } = context;
  const element = h("div.stack", loading());

  async function load() {
    try {
      const saved = await call("GET", `cubes/${name}?format=yaml`, { signal, read: String });
      element.replaceChildren(...(user.operator ? editable(saved) : [await readOnly(saved)]));
    } catch (error) {
      patch(element, failure(error, h("button", { onclick: load }, "Try again")));
    }
  }

  async function readOnly(value) {
    const code = h("div.editor");
    await openEditor(code, signal, {
      language: "yaml",
      label: "Cube file",
      value,
      readOnly: true,
      maxLines: 60,
    });
    return card("Cube file", code, h("span.muted", "Only an operator can change it."));
  }

  function editable(saved) {
    const onApplied = ({ rebuilds }) => {
      toast(
        "good",
        rebuilds.length ? "Applied. The past is being rebuilt: see the jobs." : "Applied.",
      );
      context.watch.refresh();
    };
    return [
      fileEditor(context, { name, saved, onApplied }).element,
      h("div.row", h("button.danger-text", { onclick: () => attempt(drop) }, "Drop this cube…")),
    ];
  }

  async function drop() {
    const confirmed = await ask(
      signal,
      { title: `Drop ${name}?`, action: "Drop the cube", danger: true },
      h(
        "p",
        "This deletes its definition, all its data and its rejects, for good. The topic stays.",
      ),
      h(
        "label",
        `Type ${name} to confirm`,
        h("input", { required: true, pattern: name, autocomplete: "off" }),
      ),
    );
    if (!confirmed) return;
    await call("DELETE", `cubes/${name}`);
    await context.watch.refresh();
    toast("good", `Dropped ${name}.`);
    location.hash = "#/";
  }

  load();
  return element;
}
