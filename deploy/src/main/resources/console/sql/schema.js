// The tables that the user may query, and how SQL spells their names.
import { call } from "../server/api.js";
import { query } from "./answer.js";

export class Schema {
  #watch;
  #lookups = [];
  reserved = new Set();

  constructor(watch) {
    this.#watch = watch;
  }

  /** The cubes are known without this, so a failure only leaves the schema less complete. */
  load(signal) {
    return Promise.allSettled([
      call("GET", "lookups", { signal }).then(({ lookups }) => (this.#lookups = lookups)),
      query("SELECT word FROM pg_get_keywords()", signal).then(
        ({ rows }) => (this.reserved = new Set(rows.flat())),
      ),
    ]);
  }

  /** Each has a `name`, a `kind`, and `columns` with their `name`, `type` and `uses`. */
  tables() {
    const columnsOf = (lookup) =>
      Object.entries(lookup.columns).map(([name, type]) => ({ name, type, uses: [] }));
    return [
      ...(this.#watch.cubes ?? []).map(({ name, columns }) => ({ name, kind: "cube", columns })),
      ...this.#lookups.map((lookup) => ({
        name: lookup.name,
        kind: "lookup",
        columns: columnsOf(lookup),
      })),
    ];
  }

  quote(name) {
    const plain = /^[a-z_]\w*$/i.test(name) && !this.reserved.has(name.toLowerCase());
    return plain ? name : `"${name.replaceAll('"', '""')}"`;
  }
}
