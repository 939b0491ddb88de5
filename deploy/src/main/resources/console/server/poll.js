import { call } from "./api.js";

const PATIENCE_MS = 20000;

/**
 * Gets a path now, and again after each pause, until the signal aborts. It rests while the tab is
 * hidden. Gives a function that cuts the pause short.
 */
export function poll(signal, pauseMs, path, onReply, onError = () => {}) {
  let timer;
  let latest = 0;

  async function run() {
    clearTimeout(timer);
    if (signal.aborted) return;
    const turn = ++latest;
    const deliver = await call("GET", path, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]),
    }).then(
      (reply) => () => onReply(reply),
      (error) => () => onError(error),
    );
    if (signal.aborted || turn !== latest) return;
    timer = setTimeout(() => document.hidden || run(), pauseMs);
    deliver();
  }

  document.addEventListener("visibilitychange", () => document.hidden || run(), { signal });
  run();
  return run;
}
