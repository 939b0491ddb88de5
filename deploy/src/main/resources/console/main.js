// Decides between the sign-in form and the console, and shows the page that the address names.
import { cubePage } from "./cube/page.js";
import { newCubePage } from "./cube/new-cube.js";
import { overviewPage } from "./overview.js";
import { h } from "./parts/dom.js";
import { empty, failure } from "./parts/notices.js";
import { applyTheme } from "./parts/theme.js";
import { call, forgetToken, refusals } from "./server/api.js";
import { CubeWatch } from "./server/cube-watch.js";
import { poll } from "./server/poll.js";
import { shell } from "./shell.js";
import { signInPage } from "./sign-in.js";
import { sqlPage } from "./sql/page.js";

const SESSION_CHECK_MS = 5000;
let visit = new AbortController();

function nextVisit() {
  visit.abort();
  visit = new AbortController();
  document.title = "Tidecube";
  return visit.signal;
}

async function start() {
  const signal = nextVisit();
  try {
    open(await call("GET", "session", { signal }), signal);
  } catch (error) {
    if (signal.aborted) return;
    const retry = h("button", { onclick: start }, "Try again");
    document.body.replaceChildren(h("main.alone", failure(error, retry)));
  }
}

function open(user, signal) {
  user.operator = user.role === "operator";
  const watch = new CubeWatch(signal);
  const frame = shell({ user, watch, signal, onSignedOut: start });
  let page = new AbortController();

  function navigate() {
    page.abort();
    page = new AbortController();
    const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
    const parts = path.split("/");
    const context = {
      user,
      watch,
      query: new URLSearchParams(query),
      signal: AbortSignal.any([signal, page.signal]),
    };
    frame.show(pageAt(parts, context), parts);
  }

  addEventListener("hashchange", navigate, { signal });
  document.body.replaceChildren(frame.element);
  navigate();
  poll(signal, SESSION_CHECK_MS, "session", (now) => {
    if (now.name !== user.name || now.role !== user.role || now.open !== user.open) start();
  });
}

function pageAt([section, name, tab], context) {
  if (section === "") return overviewPage(context);
  if (section === "sql") return sqlPage(context);
  if (section === "new" && context.user.operator) return newCubePage(context);
  if (section === "cubes" && /^\w+$/.test(name ?? "")) return cubePage(context, name, tab);
  return empty("There is no such page", null, h("a.button", { href: "#/" }, "Go to the overview"));
}

refusals.addEventListener("unauthenticated", () => {
  nextVisit();
  const form = signInPage({ ended: forgetToken(), onSignedIn: start });
  document.body.replaceChildren(form);
  form.querySelector("input").focus();
});

applyTheme();
start();
