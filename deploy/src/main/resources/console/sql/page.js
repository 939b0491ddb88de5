// The SQL page: an editor, and the running, cancelling and repeating of what it holds.
import { samplesOf } from "../cube/samples.js";
import { h, patch } from "../parts/dom.js";
import { markError, openEditor } from "../parts/editor.js";
import { plural } from "../parts/format.js";
import { icon } from "../parts/icons.js";
import { empty, failure, notice } from "../parts/notices.js";
import { query } from "./answer.js";
import { completer } from "./completion.js";
import { historyView } from "./history.js";
import { resultView } from "./result.js";
import { samplesView } from "./samples.js";
import { Schema } from "./schema.js";
import { tablesView } from "./tables.js";

const REFRESHES = [
  [0, "Off"],
  [1, "1 s"],
  [5, "5 s"],
  [30, "30 s"],
];
const RUN_KEYS = /Mac|iP/.test(navigator.platform) ? "⌘ Enter" : "Ctrl Enter";

export function sqlPage(context) {
  const { user, watch, signal } = context;
  const draft = `tidecube.draft.${user.name}.sql`;
  const code = h("div.editor");
  const message = h(
    "div",
    h(
      "section.card",
      empty("Ask a question", `Write a query and press ${RUN_KEYS}, or start from a sample.`),
    ),
  );
  const runButton = h(
    "button.primary",
    { disabled: true, onclick: runEditor },
    icon("play"),
    "Run",
    h("kbd", RUN_KEYS),
  );
  const cancelButton = h("button", { disabled: true, onclick: cancel }, icon("stop"), "Cancel");
  const busy = h("span.muted.loading", { hidden: true }, "Running…");
  const refresh = h(
    "select",
    { onchange: scheduleRefresh },
    REFRESHES.map(([value, label]) => h("option", { value }, label)),
  );
  const schema = new Schema(watch);
  const result = resultView(signal);
  const history = historyView(user, runText);
  const tables = tablesView(schema, (name) => {
    editor?.insert(name);
    editor?.focus();
  });
  let editor, running, timer, lastSql;

  function runText(sql) {
    editor?.setValue(sql, 1);
    run(sql);
  }

  function runEditor() {
    const sql = editor.getSelectedText().trim() ? editor.getSelectedText() : editor.getValue();
    if (sql.trim()) run(sql);
  }

  /** Closing the connection is what cancels a query. */
  async function run(sql, refreshed = false) {
    stop();
    const mine = (running = new AbortController());
    lastSql = sql;
    cancelButton.disabled = false;
    busy.hidden = false;
    if (!refreshed) {
      result.element.classList.add("stale");
      patch(message);
    }
    const { answer, error } = await query(sql, AbortSignal.any([signal, mine.signal])).then(
      (answer) => ({ answer }),
      (error) => ({ error }),
    );
    if (signal.aborted || mine.signal.aborted) return;
    stop();
    end(error && failure(error));
    if (editor) markError(editor, sql === editor.getValue() ? error : null);
    if (answer) result.show(answer, refreshed);
    // A mistake in the query would only be made again, but an outage may pass.
    if (answer || error.passing) scheduleRefresh();
    if (!refreshed) history.add(sql, answer ? plural(answer.rows.length, "row") : "failed");
  }

  function stop() {
    running?.abort();
    running = null;
    clearTimeout(timer);
  }

  function end(problem) {
    if (document.activeElement === cancelButton) runButton.focus();
    cancelButton.disabled = busy.hidden = true;
    patch(message, problem);
    result.element.classList.remove("stale");
    if (problem) result.element.hidden = true;
  }

  function cancel() {
    stop();
    refresh.value = 0;
    end(notice("note", "The query was cancelled."));
  }

  function scheduleRefresh() {
    clearTimeout(timer);
    if (running || !lastSql || refresh.value === "0" || signal.aborted) return;
    timer = setTimeout(
      () => (document.hidden || signal.aborted ? scheduleRefresh() : run(lastSql, true)),
      refresh.value * 1000,
    );
  }

  async function open() {
    editor = await openEditor(code, signal, {
      language: "sql",
      label: "SQL query",
      value: sessionStorage.getItem(draft) ?? "",
      placeholder: "SELECT …",
      minLines: 6,
      maxLines: 20,
      enableBasicAutocompletion: [completer(schema)],
      enableLiveAutocompletion: [completer(schema)],
    });
    editor.commands.addCommand({
      name: "run",
      bindKey: { win: "Ctrl-Enter", mac: "Command-Enter|Ctrl-Enter" },
      exec: runEditor,
    });
    const suggestions = ace.require("ace/autocomplete").Autocomplete.for(editor);
    // Ace narrows its suggestions on a timer, and a quicker key would replace only part of the word.
    editor.commands.on("exec", () => {
      if (suggestions.changeTimer.isPending()) suggestions.changeTimer.call();
    });
    editor.on("change", () => {
      // While typing, Enter is a new line until a suggestion has been picked.
      suggestions.autoSelect = false;
      sessionStorage.setItem(draft, editor.getValue());
      markError(editor, null);
    });
    runButton.disabled = false;
    const [cube, title] = ["cube", "sample"].map((key) => context.query.get(key));
    if (!cube) return editor.focus();
    const sample = (await samplesOf(cube, signal)).find((each) => each.title === title);
    if (!sample) throw new Error(`Cube ${cube} has no such sample. Choose one from the list.`);
    // A reload should bring back what the user goes on to type, and not the sample.
    window.history.replaceState(null, "", "#/sql");
    runText(sample.sql);
  }

  open().catch((error) => patch(message, failure(error)));
  watch.follow(signal, tables.draw);
  schema.load(signal).then(tables.draw);

  return h(
    "div.stack",
    h("header.title", h("h1", "SQL")),
    h(
      "div.workbench.sql",
      h(
        "div.stack",
        h(
          "section.card",
          code,
          h(
            "footer",
            runButton,
            cancelButton,
            busy,
            h("label.inline.end", "Auto-refresh", refresh),
          ),
        ),
        message,
        result.element,
      ),
      h("aside.stack", samplesView(context, runText), tables.element, history.element),
    ),
  );
}
