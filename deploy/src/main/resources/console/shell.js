// What is around every page: the navigation, the user, and a warning when the server is out of reach.
import { h, patch } from "./parts/dom.js";
import { icon } from "./parts/icons.js";
import { attempt, notice, toasts } from "./parts/notices.js";
import { toggleTheme } from "./parts/theme.js";
import { signOut } from "./server/api.js";

export function shell({ user, watch, signal, onSignedOut }) {
  const links = h("nav", { "aria-label": "Pages" });
  const outage = h("div.outage");
  const main = h("main", { tabindex: -1 });
  let here = null;

  const link = (path, ...content) =>
    h("a", { href: `#/${path}`, "aria-current": path.toLowerCase() === here && "page" }, content);

  function draw() {
    patch(
      links,
      link("", icon("overview"), "Overview"),
      link("sql", icon("sql"), "SQL"),
      h("div.caption", "Cubes"),
      watch.cubes?.map(({ name, state }) =>
        link(`cubes/${name}`, h(`span.dot.${state}`, { title: state }), h("span.clip", name)),
      ),
      user.operator && link("new", icon("plus"), "New cube"),
    );
    const stale = watch.cubes ? " The figures below are the last that it sent." : "";
    patch(outage, watch.error && notice("bad", `${watch.error.message}${stale}`));
    main.classList.toggle("stale", Boolean(watch.error));
  }

  const tool = (name, label, onclick) =>
    h("button.quiet", { onclick, title: label, "aria-label": label }, icon(name));
  const leave = () => attempt(signOut).then(onSignedOut);
  const element = h(
    "div.shell",
    h("button.skip", { onclick: () => main.focus() }, "Skip to the page"),
    h(
      "header.side",
      h("a.brand", { href: "#/" }, h("img", { src: "console/icon.svg", alt: "" }), "Tidecube"),
      links,
      h(
        "div.user",
        h(
          "div.who",
          h("span.clip", user.open ? "Open server" : user.name),
          h("small", user.open ? "No sign-in needed" : user.role),
        ),
        tool("theme", "Switch between light and dark", toggleTheme),
        !user.open && tool("leave", "Sign out", leave),
      ),
    ),
    h("div.content", outage, main),
    toasts,
  );
  watch.follow(signal, draw);

  /** Moves the focus as a page load would, but keeps it on the tabs within one cube. */
  function show(page, [section, name]) {
    const first = here === null;
    const onTabs = document.activeElement.closest(".tabs");
    here = (name ? `${section}/${name}` : section).toLowerCase();
    main.replaceChildren(page);
    document.title = [main.querySelector("h1")?.textContent, "Tidecube"]
      .filter(Boolean)
      .join(" · ");
    draw();
    links.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (onTabs) {
      main.querySelector(".tabs [aria-current]")?.focus();
    } else if (!first) {
      main.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  }

  return { element, show };
}
