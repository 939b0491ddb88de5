// The code editor, which is Ace. Its scripts load when a page first needs them.
import { h } from "./dom.js";

// Ace empties and measures elements through innerHTML. It gets to do that with plain text alone.
globalThis.trustedTypes?.createPolicy("default", {
  createHTML: (text) => text.replaceAll("<", "&lt;"),
  createScriptURL: (url) => (/^console\/vendor\/ace\/[\w-]+\.js$/.test(url) ? url : null),
});

let loaded;

function script(name) {
  return new Promise((onload, reject) => {
    const element = h("script", { onload });
    element.onerror = () =>
      reject(new Error("The editor did not load. Check the server, and reload the page."));
    element.src = `console/vendor/ace/${name}.js`;
    document.head.append(element);
  });
}

async function load() {
  await script("ace");
  ace.config.set("useStrictCSP", true);
  await Promise.all(["ext-language_tools", "mode-sql", "mode-yaml"].map(script));
}

/** Puts an editor in the element until the signal aborts. Any other option is Ace's own. */
export async function openEditor(element, signal, { language, label, ...options }) {
  await (loaded ??= load());
  signal.throwIfAborted();
  const editor = ace.edit(element, {
    useWorker: false,
    mode: `ace/mode/${language}`,
    wrap: true,
    tabSize: 2,
    showPrintMargin: false,
    showFoldWidgets: false,
    displayIndentGuides: false,
    highlightActiveLine: false,
    ...options,
  });
  editor.setTheme({ cssClass: "ace-tidecube" });
  editor.renderer.setScrollMargin(10, 10);
  editor.textInput.getElement().setAttribute("aria-label", label);
  // Tab moves on, as everywhere else. The rest need scripts that are not shipped.
  editor.commands.removeCommands([
    "indent",
    "outdent",
    "find",
    "replace",
    "gotoline",
    "showSettingsMenu",
    "openCommandPallete",
    "goToNextError",
    "goToPreviousError",
  ]);
  signal.addEventListener("abort", () => editor.destroy());
  return editor;
}

/** Marks the line that an error's message names, and no other. */
export function markError(editor, error) {
  const { session } = editor;
  const line = Number(/\bline (\d+)/i.exec(error?.message ?? "")?.[1]);
  Object.values(session.getMarkers())
    .filter((marker) => marker.clazz === "wrong-line")
    .forEach((marker) => session.removeMarker(marker.id));
  if (line) session.addMarker(new ace.Range(line - 1, 0, line - 1, 1), "wrong-line", "fullLine");
}
