// A cube's status, in words.
import { figures } from "../parts/blocks.js";
import { h } from "../parts/dom.js";
import { ago, bytes, capital, count, duration, plural, rate, sum } from "../parts/format.js";
import { notice } from "../parts/notices.js";

const TONES = { failed: "bad", degraded: "warn" };

/** For the state of a cube or of a job. */
export const stateBadge = (state) =>
  h(`span.badge.${state}`, h(`span.dot.${state}`), capital(state));

/** How long the oldest record that no query sees yet has waited. */
export function freshness(cube) {
  if (cube.state === "waiting" || !cube.topic || cube.lag === null || cube.lag_seconds === null)
    return "–";
  if (cube.lag === 0) return "Current";
  return cube.lag_seconds < 1 ? "< 1 s" : duration(cube.lag_seconds);
}

export function statusFigures(cube, now) {
  const read = cube.accepted + cube.rejected;
  const share = (100 * cube.rejected) / read;
  const rejected = share < 0.01 ? "under 0.01%" : `${share.toFixed(2)}%`;
  return figures(
    ["Events/s", rate(cube.rate), cube.topic ? "accepted" : "fed by files"],
    [
      "Accepted",
      count(cube.accepted),
      cube.filtered ? `${count(cube.filtered)} filtered out` : "events",
    ],
    ["Lag", count(cube.lag), "records to read"],
    [
      "Freshness",
      freshness(cube),
      cube.last_commit ? `committed ${ago(cube.last_commit, now)}` : "no commit yet",
    ],
    ["Rejected", count(cube.rejected), cube.rejected ? `${rejected} of records` : "records"],
    ["Size", bytes(cube.bytes), plural(sum(Object.values(cube.segments)), "segment")],
  );
}

export function statusNotices({ state, error, gaps }) {
  const gap = ({ partition, from, to }) => `offsets ${from} to ${to} of partition ${partition}`;
  return [
    error && notice(TONES[state] ?? "note", error),
    gaps.length > 0 &&
      notice("warn", `Kafka lost records before they were read: ${gaps.map(gap).join("; ")}.`),
  ];
}
