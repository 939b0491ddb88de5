// How the console says that something is empty, under way, done or wrong.
import { h } from "./dom.js";

const TOAST_MS = 5000;

/** The tone is good, note, warn or bad. */
export const notice = (tone, ...content) =>
  h(`div.notice.${tone}`, { role: tone === "bad" ? "alert" : "status" }, content);

export const failure = (error, action) => notice("bad", h("span", error.message), action);

export const empty = (title, text, action) =>
  h("div.empty", h("h2", title), text && h("p", text), action);

export const loading = (text = "Loading…") => h("div.empty.loading", { role: "status" }, text);

export const toasts = h("div.toasts");

/** A failure stays until it is dismissed. */
export function toast(tone, text) {
  const dismiss = () => element.remove();
  const element = notice(
    tone,
    h("span", text),
    tone === "bad" && h("button", { onclick: dismiss }, "Dismiss"),
  );
  toasts.append(element);
  if (tone !== "bad") setTimeout(dismiss, TOAST_MS);
}

/** Runs what the user asked for, and tells them if it fails. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError") toast("bad", error.message);
  }
}
