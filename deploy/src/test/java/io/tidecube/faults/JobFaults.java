package io.tidecube.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CatalogAddress;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.client.ApiClient;
import io.tidecube.compactor.Compactor;
import io.tidecube.faults.CatalogProxy.Trap;
import io.tidecube.faults.CatalogProxy.Write;
import io.tidecube.files.FilesAddress;
import io.tidecube.files.S3Access;
import io.tidecube.files.S3Location;
import io.tidecube.testing.processes.Child;
import io.tidecube.testing.processes.PostgresProcess;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Compactions and backfills that are cut short, or that race. */
final class JobFaults {
  private static final List<String> LEVELS = List.of("week", "month");

  private JobFaults() {}

  /** That of whichever merge comes next. */
  static String loseCompactionReply(Trial trial) throws Exception {
    return StorageFaults.lose(trial, trial.cluster.catalogProxy.holdCommit(Write.COMPACTION));
  }

  /** Kills a process in the middle of a job, which must still succeed. */
  static String killCompaction(Trial trial) throws Exception {
    String level = trial.anyOf(LEVELS);
    String id = trial.compact(level);
    trial.waiting.until(
        "the job starts",
        () -> !trial.cluster.query.api().get("jobs/" + id).path("state").asText().equals("queued"));
    String effect = killWriter(trial, trial.cluster.catalogProxy.holdCommit(Write.COMPACTION));
    JsonNode job = trial.awaitJob(id);
    assertThat(job.path("state").asText()).as("%s", job).isEqualTo("succeeded");
    return "to " + level + ", " + effect;
  }

  /** Its COMMIT may still arrive. */
  private static String killWriter(Trial trial, Trap trap) throws Exception {
    Child writer = trial.heldBy(trap);
    writer.kill();
    trap.release();
    writer.start().awaitReady();
    return writer.name() + " killed during the commit";
  }

  /**
   * Control processes take turns by election. This process ignores it, and compacts beside the
   * leader until it has lost a race for the same segments.
   */
  static String raceCompactors(Trial trial) {
    Cluster cluster = trial.cluster;
    S3Access access = new S3Access(cluster.s3.endpoint(), "us-east-1", true, null, false);
    StoreAddress store =
        new StoreAddress(
            new CatalogAddress.Postgres(
                PostgresProcess.url(cluster.catalogProxy.port()), null, null),
            new FilesAddress.S3(S3Location.parse(Cluster.FILES), access, null));
    MeterRegistry meters = new SimpleMeterRegistry();
    try (Catalog catalog = Catalog.open(store);
        Compactor rival = Compactor.start(catalog, meters)) {
      trial.waiting.until("a race is lost", () -> merges(meters, "abandoned") > 0);
    }
    return "the rival won " + merges(meters, "done") + " and lost " + merges(meters, "abandoned");
  }

  private static long merges(MeterRegistry meters, String outcome) {
    return meters.find("tidecube.compaction").tag("outcome", outcome).timers().stream()
        .mapToLong(Timer::count)
        .sum();
  }

  static String loseBackfillReply(Trial trial) throws Exception {
    return backfill(trial, trap -> StorageFaults.lose(trial, trap));
  }

  static String killBackfill(Trial trial) throws Exception {
    return backfill(trial, trap -> killWriter(trial, trap));
  }

  private interface Harm {
    String strike(Trap commit) throws Exception;
  }

  /** The client sends its file again until a job succeeds, as it is told to. */
  private static String backfill(Trial trial, Harm harm) throws Exception {
    String lane = trial.newLane("file");
    List<Event> events = trial.feed.history(lane, 1000);
    trial.oracle.addFile(events);
    byte[] file =
        events.stream().map(Event::json).collect(Collectors.joining("\n")).getBytes(UTF_8);
    ApiClient control = trial.anyOf(trial.cluster.controls).api();
    String path = "cubes/events/backfill?name=" + lane + ".jsonl";
    Supplier<JsonNode> send =
        () ->
            trial.awaitJob(
                trial
                    .waiting
                    .answer(
                        "a backfill",
                        () ->
                            control.upload(
                                path, "application/octet-stream", out -> out.write(file)))
                    .path("id")
                    .asText());
    List<String> outcomes = new CopyOnWriteArrayList<>();
    Runnable client =
        () ->
            trial.waiting.until(
                "the backfill succeeds",
                () -> {
                  JsonNode job = send.get();
                  boolean succeeded = job.path("state").asText().equals("succeeded");
                  String outcome = job.at(succeeded ? "/result/files/0/state" : "/state").asText();
                  outcomes.add(outcome);
                  return Set.of("loaded", "known").contains(outcome);
                });

    Trap commit = trial.cluster.catalogProxy.holdCommit(Write.BACKFILL);
    Future<?> loading = CompletableFuture.runAsync(client, task -> new Thread(task).start());
    String effect = harm.strike(commit);
    trial.waiting.value("the client is done", loading);
    return effect + ", the client saw " + outcomes;
  }
}
