import { h } from "./dom.js";

/** Asks before an action. Gives the form's data, or null if the user declines or leaves the page. */
export function ask(signal, { title, action, danger = false }, ...content) {
  const form = h(
    "form.stack",
    h("h2", title),
    content,
    h(
      "footer",
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      h(danger ? "button.danger" : "button.primary", action),
    ),
  );
  const dialog = h("dialog.card", { "aria-label": title }, form);
  signal.addEventListener("abort", () => dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      resolve(new FormData(form));
      dialog.close();
    };
    dialog.onclose = () => {
      dialog.remove();
      resolve(null);
    };
  });
}
