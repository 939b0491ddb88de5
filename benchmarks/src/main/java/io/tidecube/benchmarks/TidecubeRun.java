package io.tidecube.benchmarks;

import java.nio.file.Path;

/**
 * A fresh server's way from a preloaded topic to an optimized cube, in seconds for each step.
 *
 * @param unseen each query's first run, on a compacted cube with no query history
 */
record TidecubeRun(
    long events,
    double ingesting,
    double compacting,
    double optimizing,
    QueryTimes unseen,
    QueryTimes optimized) {

  static TidecubeRun of(String name, Workload workload, Topic topic, double secondsPerQuery)
      throws Exception {
    int queries = workload.queries().size();
    Path data = workload.emptyFolder("tidecube");
    try (var tidecube = new TidecubeProcess(workload, data, topic.address())) {
      topic.readAhead();
      double ingesting = tidecube.ingest(topic.events());
      double compacting = tidecube.compact();
      QueryTimes unseen = QueryTimes.once(name + ", never seen before", tidecube, queries);
      double optimizing = tidecube.optimize();
      QueryTimes optimized =
          QueryTimes.warm(name + ", after optimize", tidecube, queries, secondsPerQuery);
      return new TidecubeRun(topic.events(), ingesting, compacting, optimizing, unseen, optimized);
    }
  }

  double total() {
    return ingesting + compacting + optimizing;
  }
}
