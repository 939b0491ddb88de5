// One cube: its status, and a tab for each part of it that the user may see.
import { h, patch } from "../parts/dom.js";
import { capital } from "../parts/format.js";
import { empty, loading } from "../parts/notices.js";
import { actionButtons } from "./actions.js";
import { columnsTab } from "./columns.js";
import { cuboidsTab } from "./cuboids.js";
import { definitionTab } from "./definition.js";
import { jobsCard } from "./jobs.js";
import { rateCard } from "./rate.js";
import { rejectsTab } from "./rejects.js";
import { sampleLinks } from "./samples.js";
import { stateBadge, statusFigures, statusNotices } from "./status.js";
import { timelineCard } from "./timeline.js";

const READERS_TABS = { activity: activityTab, columns: columnsTab, definition: definitionTab };
const OPERATORS_TABS = {
  activity: activityTab,
  columns: columnsTab,
  cuboids: cuboidsTab,
  rejects: rejectsTab,
  definition: definitionTab,
};

export function cubePage(context, name, asked) {
  const { user, watch, signal } = context;
  const tabs = user.operator ? OPERATORS_TABS : READERS_TABS;
  const tab = Object.hasOwn(tabs, asked) ? asked : "activity";
  const title = h("header.title");
  const status = h("div.stack");
  const body = h("div.stack");
  const tabLink = (each) =>
    h(
      "a",
      { href: `#/cubes/${name}/${each}`, "aria-current": each === tab && "page" },
      capital(each),
    );

  watch.follow(signal, () => {
    const cube = watch.find(name);
    body.hidden = !cube;
    if (!cube) {
      patch(title, h("h1", name));
      patch(status, watch.cubes ? missing(name, user) : !watch.error && loading());
      return;
    }
    patch(
      title,
      h("h1", cube.name),
      stateBadge(cube.state),
      h(
        "span.muted.clip",
        cube.topic ? `${cube.format.toUpperCase()} from the topic ${cube.topic}` : "Fed by files",
      ),
      user.operator && actionButtons(context, cube),
    );
    patch(status, statusNotices(cube), statusFigures(cube, watch.now));
    if (body.hasChildNodes()) return;
    body.append(
      h("nav.tabs", { "aria-label": "Parts of the cube" }, Object.keys(tabs).map(tabLink)),
      tabs[tab](context, cube.name),
    );
  });
  return h("div.stack", title, status, body);
}

function activityTab(context, name) {
  const { operator } = context.user;
  return h(
    "div.stack",
    h("div.labelled", h("b", "Ask"), sampleLinks(name, context.signal)),
    operator && timelineCard(context, name),
    h("div.pair", rateCard(context, name), operator && jobsCard(context, name)),
  );
}

function missing(name, user) {
  const why = user.operator
    ? "It may have been dropped."
    : "It may have been dropped, or not be granted to you.";
  return h(
    "section.card",
    empty(`There is no cube ${name}`, why, h("a.button", { href: "#/" }, "Go to the overview")),
  );
}
