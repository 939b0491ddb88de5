import { poll } from "./poll.js";

const KEPT_MS = 120000;
const RATE_WINDOW_MS = 3000;

/** The status of every cube, kept current for all pages, with the rates that follow from it. */
export class CubeWatch extends EventTarget {
  /** Null until the first reply. Each is the API's status, with `rate` in events a second or null. */
  cubes = null;
  /** Why the last call failed, if it did. */
  error = null;
  /** The server's clock at the last reply, in milliseconds. */
  now = Date.now();
  /** Recent replies, oldest first: `time`, and `accepted` and `rates` by cube. */
  readings = [];

  constructor(signal) {
    super();
    const report = (error) => {
      this.error = error;
      this.dispatchEvent(new Event("change"));
    };
    const take = (reply) => {
      this.#record(reply);
      report(null);
    };
    this.refresh = poll(signal, 1000, "cubes", take, report);
  }

  /** Calls back now, and after each reply or failure. */
  follow(signal, listener) {
    this.addEventListener("change", listener, { signal });
    listener();
  }

  find(name) {
    return this.cubes?.find((cube) => cube.name.toLowerCase() === name.toLowerCase());
  }

  #record({ time, cubes }) {
    const now = Date.parse(time);
    this.readings = this.readings.filter((past) => past.time < now && past.time > now - KEPT_MS);
    const since =
      this.readings.findLast((past) => past.time <= now - RATE_WINDOW_MS) ?? this.readings[0];
    for (const cube of cubes) {
      const added = cube.accepted - since?.accepted.get(cube.name);
      cube.rate = added >= 0 ? (1000 * added) / (now - since.time) : null;
    }
    const byCube = (key) => new Map(cubes.map((cube) => [cube.name, cube[key]]));
    this.readings.push({ time: now, accepted: byCube("accepted"), rates: byCube("rate") });
    this.cubes = cubes;
    this.now = now;
  }
}
