// Makes a cube, from the server's proposal for a topic or from an example.
import { h, patch } from "../parts/dom.js";
import { failure, notice } from "../parts/notices.js";
import { call } from "../server/api.js";
import { fileEditor } from "./file-editor.js";

const EXAMPLE = `# An example. Edit it, or have a file proposed from a topic.
name: sales
source: {topic: sales}
time: {column: ts, grain: hour}
columns:
  country: varchar
  user_id: varchar
  amount: decimal(12,2)
dimensions: [country]
measures:
  - sum(amount)
  - count_distinct(user_id)
`;

export function newCubePage(context) {
  const { watch, signal } = context;
  const topic = h("input", {
    name: "topic",
    list: "topics",
    required: true,
    autocomplete: "off",
    placeholder: "Choose or type a topic",
  });
  const timeFormat = h("input", {
    name: "time_format",
    autocomplete: "off",
    placeholder: "Detect it",
  });
  const topics = h("datalist", { id: "topics" });
  const message = h("div");
  const button = h("button", "Propose a cube");
  const file = fileEditor(context, {
    saved: EXAMPLE,
    async onApplied({ name }) {
      await watch.refresh();
      location.hash = `#/cubes/${name}`;
    },
  });

  async function onsubmit(event) {
    event.preventDefault();
    button.disabled = true;
    patch(message, notice("note", "Reading the topic's latest events…"));
    try {
      const path = `topics/${encodeURIComponent(topic.value.trim())}/proposal`;
      const proposal = await call("POST", path, {
        body: { time_format: timeFormat.value || null },
        signal,
      });
      await file.setText(proposal.cube_file);
      patch(message);
    } catch (error) {
      patch(message, failure(error));
    }
    button.disabled = false;
  }

  call("GET", "topics", { signal }).then(
    (reply) =>
      patch(
        topics,
        reply.topics.map((value) => h("option", { value })),
      ),
    (error) => patch(message, failure(error)),
  );

  return h(
    "div.stack",
    h("header.title", h("h1", "New cube")),
    h(
      "section.card",
      h(
        "div.body.stack",
        h(
          "form.fields",
          { onsubmit },
          h("label", "Kafka topic", topic, topics),
          h("label", "Time format", timeFormat),
          button,
        ),
        message,
      ),
    ),
    file.element,
  );
}
