import { card, table } from "../parts/blocks.js";
import { h, patch } from "../parts/dom.js";
import { ago, capital, duration } from "../parts/format.js";
import { attempt, empty, failure, loading } from "../parts/notices.js";
import { call } from "../server/api.js";
import { poll } from "../server/poll.js";
import { stateBadge } from "./status.js";

/** The recent jobs of one cube, or else of all. */
export function jobsCard({ watch, signal }, name) {
  const body = h("div.jobs", loading());
  const cancel = (job) => attempt(() => call("POST", `jobs/${job.id}/cancel`).then(refresh));
  const what = (job) => [
    h("b", capital(job.kind)),
    !name && ` ${job.cube}`,
    h("small", ` · ${ago(job.created, watch.now)}`),
    job.error && h("small.reason", job.error.message),
  ];
  const columns = [
    { title: "Job", wide: true, cell: what },
    { title: "State", cell: (job) => stateBadge(job.state) },
    {
      title: "Progress",
      cell: (job) => (job.ended ? took(job) : progress(job, () => cancel(job))),
    },
  ];

  function draw(reply) {
    const jobs = reply.jobs.filter((job) => !name || job.cube === name);
    patch(
      body,
      jobs.length
        ? table(jobs, columns, (job) => job.id)
        : empty(
            "No jobs yet",
            "Segments merge by themselves. Work that you ask for, such as a compaction or a backfill, shows here.",
          ),
    );
  }

  const refresh = poll(
    signal,
    1000,
    "jobs",
    draw,
    (error) => watch.error || patch(body, failure(error)),
  );
  return card("Jobs", body);
}

const took = (job) =>
  h("span.muted", `took ${duration((Date.parse(job.ended) - Date.parse(job.created)) / 1000)}`);

function progress(job, onclick) {
  return h(
    "span.row",
    h("progress", { value: job.progress, "aria-label": "Progress" }),
    `${Math.floor(100 * job.progress)}%`,
    h("button.small", { onclick }, "Cancel"),
  );
}
