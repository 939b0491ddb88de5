package io.tidecube.benchmarks;

import static io.tidecube.benchmarks.Benchmarks.print;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ingestion",
    description =
        "Read a preloaded topic with Flink SQL, then with Tidecube; compact; and backfill.")
final class IngestionBenchmark implements Callable<Integer> {
  @Mixin Workload workload = new Workload();

  @Option(names = "--no-flink", description = "Leave out Flink SQL.")
  boolean noFlink;

  @Option(names = "--no-compaction", description = "Stop once the events are queryable.")
  boolean noCompaction;

  @Option(
      names = "--no-backfill",
      description = "Leave out loading the same events from their file.")
  boolean noBackfill;

  @Override
  public Integer call() throws Exception {
    try (Topic topic = Topic.preloaded(workload)) {
      print("%,d events, %d cores", topic.events(), Runtime.getRuntime().availableProcessors());
      double flink = noFlink ? 0 : FlinkSql.ingest(workload, topic);
      if (!noFlink) {
        printRate("Flink SQL, warm", topic, flink);
      }
      try (var tidecube =
          new TidecubeProcess(
              workload, workload.emptyFolder("tidecube-ingestion"), topic.address())) {
        double ingesting = tidecube.ingest(topic.events());
        printRate("Tidecube, cold, until queryable", topic, ingesting);
        if (!noFlink) {
          print("Tidecube is %.2fx as fast as Flink SQL", flink / ingesting);
        }
        if (!noCompaction) {
          printRate("Tidecube, with compaction", topic, ingesting + tidecube.compact());
          tidecube.requireCount(topic.events());
        }
        print("Stored: %.1f MB", tidecube.storedBytes() / 1e6);
      }
      if (!noBackfill) {
        try (var tidecube =
            new TidecubeProcess(
                workload, workload.emptyFolder("tidecube-backfill"), topic.address())) {
          printRate("Tidecube, cold, backfill", topic, tidecube.backfill(topic.events()));
        }
      }
    }
    return 0;
  }

  private static void printRate(String what, Topic topic, double seconds) {
    print("%-32s %7.1f s %,12.0f events/s", what, seconds, topic.events() / seconds);
  }
}
