// Suggests tables, columns, the aggregates that a cube can answer, and the dialect's words.
const AGGREGATES = {
  sum: (column) => [`SUM(${column})`, `AVG(${column})`],
  min: (column) => [`MIN(${column})`],
  max: (column) => [`MAX(${column})`],
  count: (column) => [`COUNT(${column})`],
  count_distinct: (column) => [`COUNT(DISTINCT ${column})`],
  approx_count_distinct: (column) => [`APPROX_COUNT_DISTINCT(${column})`],
  percentile: (column) => [`APPROX_PERCENTILE(${column}, 0.95)`],
};
const PHRASES = [
  "GROUP BY",
  "ORDER BY",
  "NULLS LAST",
  "BETWEEN",
  "FILTER",
  "INTERVAL",
  "OVER",
  "PARTITION BY",
  "EXPLAIN",
  "COUNT(*)",
];
const FUNCTIONS = [
  "date_trunc",
  "time_bucket",
  "intersect_count",
  "extract",
  "coalesce",
  "nullif",
  "round",
  "to_char",
  "now",
];

/** A completer for Ace. Columns are those of the tables that the query names, or else of all. */
export function completer(schema) {
  function suggestions(sql) {
    const words = new Set(sql.toLowerCase().match(/\w+/g));
    const tables = schema.tables();
    const named = tables.filter(({ name }) => words.has(name.toLowerCase()));
    const columns = (named.length ? named : tables).flatMap((table) => table.columns);
    const item = (score, meta) => (value) => ({ value, meta, score });
    return [
      ...columns.map(({ name, type }) => ({ caption: name, ...item(5, type)(schema.quote(name)) })),
      ...tables.map(({ name, kind }) => ({ caption: name, ...item(4, kind)(schema.quote(name)) })),
      ...columns
        .flatMap(({ name, uses }) =>
          uses.flatMap((use) => AGGREGATES[use]?.(schema.quote(name)) ?? []),
        )
        .map(item(3, "measure")),
      ...[...schema.reserved, ...PHRASES].map((word) => word.toUpperCase()).map(item(2, "keyword")),
      ...FUNCTIONS.map(item(1, "function")),
    ];
  }

  return {
    getCompletions(editor, session, { row, column }, prefix, done) {
      const inText = /^(comment|string)/.test(session.getTokenAt(row, column)?.type ?? "");
      done(null, inText || /^\d/.test(prefix) ? [] : suggestions(session.getValue()));
    },
  };
}
