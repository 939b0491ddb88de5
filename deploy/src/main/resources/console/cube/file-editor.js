// Edits a cube file, which the server checks with a dry run at each pause in typing.
import { card } from "../parts/blocks.js";
import { ask } from "../parts/dialog.js";
import { h, patch } from "../parts/dom.js";
import { markError, openEditor } from "../parts/editor.js";
import { minute } from "../parts/format.js";
import { attempt, failure, notice } from "../parts/notices.js";
import { call } from "../server/api.js";

const PAUSE_MS = 400;

/** Without a `name` it makes a new cube. What is typed stays in the tab until it is applied or reverted. */
export function fileEditor({ user, signal }, { name, saved, onApplied }) {
  const draft = `tidecube.draft.${user.name}.cube.${name ?? ""}`;
  const code = h("div.editor");
  const verdict = h("div.body.stack.verdict");
  const apply = h(
    "button.primary",
    { disabled: true, onclick: () => attempt(submit) },
    name ? "Apply" : "Create cube",
  );
  const revert = h("button", { disabled: true, onclick: () => setText(saved) }, "Revert");
  let editor, timer;

  const send = (text, query) =>
    call(name ? "PUT" : "POST", `${name ? `cubes/${name}` : "cubes"}?${query}`, {
      body: text,
      signal,
    });

  async function dryRun(text) {
    const outcome = await send(text, "dry_run=true");
    if (name || outcome.change === "created") return outcome;
    throw new Error(
      `There is already a cube ${outcome.name}. Choose another name, or change that cube on its own page.`,
    );
  }

  async function check() {
    const text = editor.getValue();
    const { outcome, error } = await dryRun(text).then(
      (outcome) => ({ outcome }),
      (error) => ({ error }),
    );
    if (signal.aborted || text !== editor.getValue()) return;
    markError(editor, error);
    const retry = error?.passing && h("button", { onclick: check }, "Try again");
    patch(verdict, error ? failure(error, retry) : describe(outcome));
    verdict.classList.remove("stale");
    apply.disabled = !outcome || outcome.change === "unchanged";
  }

  function changed() {
    revert.disabled = editor.getValue() === saved;
    if (revert.disabled) sessionStorage.removeItem(draft);
    else sessionStorage.setItem(draft, editor.getValue());
    apply.disabled = true;
    verdict.classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(() => signal.aborted || check(), PAUSE_MS);
  }

  /** Checks once more, since the cube may have gained events that the change would lose. */
  async function submit() {
    const text = editor.getValue();
    const { losses } = await dryRun(text);
    const question = {
      title: "This change destroys data",
      action: "Apply and lose it",
      danger: true,
    };
    if (losses.length && !(await ask(signal, question, list(losses)))) return;
    const outcome = await send(text, `force=${losses.length > 0}`);
    saved = text;
    changed();
    await onApplied(outcome);
  }

  const value = sessionStorage.getItem(draft) ?? saved;
  const opened = openEditor(code, signal, {
    language: "yaml",
    label: "Cube file",
    value,
    minLines: 12,
    maxLines: 60,
  }).then(
    (made) => {
      editor = made;
      editor.on("change", changed);
      changed();
    },
    (error) => patch(verdict, failure(error)),
  );
  const setText = (text) => opened.then(() => editor?.setValue(text, -1));
  const element = h(
    "div.workbench",
    card("Cube file", code),
    card("Check", verdict, h("div.row.end", name && revert, apply)),
  );
  return { element, setText };
}

const list = (items) =>
  h(
    "ul",
    items.map((item) => h("li", item)),
  );

function describe({ name, change, changes, losses, rebuilds, missing }) {
  const range = ({ from, to }) =>
    from && to ? `${minute(from)} to ${minute(to)}` : "All the past";
  const section = (tone, title, items) =>
    items.length > 0 && notice(tone, h("div", h("b", title), list(items)));
  const summary = {
    created: `Valid. This creates the cube ${name}.`,
    updated: "Valid. This changes the cube.",
    unchanged: "Valid, and the same as the cube has now.",
    restarted: "Valid. The cube would start afresh.",
  };
  return [
    notice(change === "unchanged" ? "note" : "good", summary[change]),
    section(
      "note",
      "Changes",
      changes.filter((each) => !losses.includes(each)),
    ),
    section("bad", "Destroys data", losses),
    section(
      "note",
      "Will be rebuilt",
      rebuilds.map((each) => `${range(each)}, from ${each.source}`),
    ),
    section(
      "warn",
      "Cannot be rebuilt",
      missing.map((each) => `${range(each)}: ${each.reason}`),
    ),
  ];
}
