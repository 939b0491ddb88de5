// The segments by level. One that is merged away flies into the segment that took its events.
import { card, choices } from "../parts/blocks.js";
import { h, patch, setStyle } from "../parts/dom.js";
import { brief, bytes, capital, count, minute, plural, sum } from "../parts/format.js";
import { empty, failure, loading } from "../parts/notices.js";
import { poll } from "../server/poll.js";
import { axisOf, stack, ticks, withSpan } from "./timeline-layout.js";

const LEVELS = ["live", "day", "week", "month", "year"];
const RANGES = [
  ["0", "All"],
  ["90", "90 days"],
  ["14", "14 days"],
];
const TICK_PIXELS = 80;
const FLIGHT = { duration: 800, easing: "cubic-bezier(.5, 0, .2, 1)" };
const MAX_FLIGHTS = 60;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function timelineCard({ watch, signal }, name) {
  const message = h("div", loading());
  const lanes = new Map(
    LEVELS.map((level) => [level, { label: h("div.label"), track: h(`div.track.${level}`) }]),
  );
  const scale = h("div.scale", { "aria-hidden": "true" });
  const span = h("div.span", { hidden: true });
  const detail = h("footer.detail", { role: "status" });
  const board = h(
    "div.timeline",
    { hidden: true, onkeydown: moveFocus },
    [...lanes.values()].map(({ label, track }, index) => {
      [label, track].forEach((cell) => setStyle(cell, { "grid-row": index + 1 }));
      return [label, track];
    }),
    h("div.under", scale, span),
  );
  /** By id: each segment that is shown, with its element. */
  let shown = new Map();
  let reply, axis, pointedAt;
  let days = 0;

  function draw() {
    const segments = reply.segments.map(withSpan);
    board.hidden = detail.hidden = !segments.length;
    patch(
      message,
      board.hidden &&
        empty("No segments yet", "The first appears within a second of the first event."),
    );
    if (board.hidden) return;
    axis = axisOf(segments, days, watch.now);
    const before = shown;
    const present = new Set(segments.map(({ id }) => id));
    const merged = [...before.values()].filter(({ id }) => !present.has(id)).slice(0, MAX_FLIGHTS);
    const boxes = merged.map(({ element }) => element.getBoundingClientRect());
    shown = new Map();
    LEVELS.forEach((level) =>
      drawLane(
        level,
        segments.filter((segment) => segment.level === level),
        before,
      ),
    );
    const added = [...shown.values()].filter(({ id }) => !before.has(id));
    merged.forEach((segment, index) => fly(segment, boxes[index], heir(segment, added)));
    const timed = segments[0].min_time !== null;
    const marks = timed ? ticks(axis, Math.max(3, scale.clientWidth / TICK_PIXELS)) : [];
    patch(
      scale,
      marks.map(({ at, label }) => h("div", { style: { "--from": at } }, at < 0.95 && label)),
    );
    describe();
  }

  function drawLane(level, segments, before) {
    const { label, track } = lanes.get(level);
    const live = level === "live";
    label.hidden = track.hidden = level === "year" && !segments.length;
    patch(
      label,
      h("b", h(`span.swatch.${level}`), capital(level)),
      h(
        "small",
        segments.length
          ? `${count(segments.length)} · ${bytes(sum(segments.map((each) => each.bytes)))}`
          : "none",
      ),
    );
    const placed = live
      ? segments.toSorted((a, b) => b.events - a.events || a.id.localeCompare(b.id))
      : stack(segments.filter(({ from, to }) => to > axis.start && from < axis.end));
    const elements = placed.map((segment) => {
      const element = before.get(segment.id)?.element ?? block(segment);
      setStyle(
        element,
        live
          ? { "--weight": Math.log10(segment.events + 1) }
          : { ...axis.place(segment), "--row": segment.row },
      );
      shown.set(segment.id, { ...segment, element });
      return element;
    });
    setStyle(track, { "--rows": Math.max(0, ...placed.map(({ row }) => row ?? 0)) });
    [...track.children]
      .filter((child) => !elements.includes(child))
      .forEach((child) => child.remove());
    elements.forEach((element, index) => {
      if (track.children[index] !== element)
        track.insertBefore(element, track.children[index] ?? null);
      element.tabIndex = index === 0 ? 0 : -1;
    });
  }

  function block(segment) {
    const point = (id) => () => {
      pointedAt = id;
      describe();
    };
    return h(
      `button.segment.${segment.level}`,
      {
        "aria-label": facts(segment).join(", "),
        onpointerenter: point(segment.id),
        onfocus: point(segment.id),
        onpointerleave: point(null),
        onblur: point(null),
      },
      h("span", brief(segment.events)),
    );
  }

  function describe() {
    const segment = shown.get(pointedAt);
    span.hidden = segment?.level !== "live";
    if (segment) setStyle(span, axis.place(segment));
    const hint = `Live segments queue by size, and fold into the periods below. Numbers count events. Times are in ${reply.zone}.`;
    patch(detail, segment ? h("b", facts(segment).join(" · ")) : hint);
  }

  function fly({ level }, from, target) {
    if (!target || stillness.matches || document.hidden) return;
    const origin = board.getBoundingClientRect();
    const frame = ({ left, top, width, height }, opacity) => ({
      left: `${left - origin.left}px`,
      top: `${top - origin.top}px`,
      width: `${width}px`,
      height: `${height}px`,
      opacity,
    });
    const ghost = board.appendChild(h(`div.ghost.${level}`));
    const flight = ghost.animate(
      [frame(from, 0.9), frame(target.element.getBoundingClientRect(), 0)],
      FLIGHT,
    );
    flight.onfinish = flight.oncancel = () => ghost.remove();
  }

  const take = (latest) => {
    reply = latest;
    draw();
  };
  poll(
    signal,
    1000,
    `cubes/${name}/segments?cuboids=false`,
    take,
    (error) => watch.error || patch(message, failure(error)),
  );
  addEventListener("resize", () => reply && draw(), { signal });
  const range = choices("Range", RANGES, "0", (value) => {
    days = Number(value);
    if (reply) draw();
  });
  return card("Segments", [message, board, detail], h("div.end", range));
}

/** The new segment that most likely holds a merged one's latest events. The API does not say. */
function heir(gone, added) {
  const candidates = added.filter(
    ({ level, from, to }) =>
      LEVELS.indexOf(level) >= LEVELS.indexOf(gone.level) && from < gone.to && gone.from < to,
  );
  return candidates.sort(
    (a, b) => (b.events > gone.events) - (a.events > gone.events) || b.to - a.to,
  )[0];
}

function facts({ level, min_time, end_time, events, bytes: size }) {
  const times = min_time && `${minute(min_time)} to ${minute(end_time)}`;
  return [`${capital(level)} segment`, times, plural(events, "event"), bytes(size)].filter(Boolean);
}

/** Tab reaches each level, and the arrows move within it. */
function moveFocus({ key, target }) {
  if (key === "ArrowRight") target.nextElementSibling?.focus();
  if (key === "ArrowLeft") target.previousElementSibling?.focus();
}
