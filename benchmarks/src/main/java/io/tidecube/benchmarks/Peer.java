package io.tidecube.benchmarks;

/** An engine that starts empty, and loads the events from their file. */
interface Peer extends Engine {
  /**
   * How long loading took.
   *
   * @param queryable the seconds until the events could be queried
   * @param settled the seconds until they were merged as well
   */
  record Loading(double queryable, double settled) {}

  Loading load() throws Exception;
}
