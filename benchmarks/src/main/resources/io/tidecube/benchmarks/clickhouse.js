// Runs ClickHouse on a folder. Each line of input is a statement as a JSON string. Each line of
// output is {"millis", "rows"} or {"error"}, timed here so that the pipe costs ClickHouse nothing.
const { Session } = require("chdb");
const session = new Session(process.argv[2]);
const input = require("readline").createInterface({ input: process.stdin });

input.on("line", (line) => {
  try {
    const start = performance.now();
    const rows = session.query(JSON.parse(line), "JSONCompactEachRow");
    const millis = performance.now() - start;
    console.log(`{"millis":${millis},"rows":[${rows.split("\n").filter(Boolean).join(",")}]}`);
  } catch (failure) {
    console.log(JSON.stringify({ error: String(failure.message) }));
  }
});
input.on("close", () => session.close());
