package io.tidecube.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.faults.CatalogProxy.Trap;
import io.tidecube.faults.CatalogProxy.Write;
import io.tidecube.testing.processes.Child;
import io.tidecube.testing.processes.FlinkCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** Processes that are killed, paused or started differently. */
final class ProcessFaults {
  private ProcessFaults() {}

  /** Any at any moment, or the committer's while its COMMIT is on the way. */
  static String killTaskManager(Trial trial) throws Exception {
    Cluster cluster = trial.cluster;
    long epoch = cluster.epoch();
    Trap trap =
        cluster.catalogProxy.holdCommit(trial.anyOf(List.of(Write.STREAM, Write.DICTIONARY)));
    Child victim = trial.heldBy(trap);
    boolean inCommit = trial.random.nextBoolean();
    if (!inCommit) {
      trap.release();
      trial.sleepUpTo(800);
    }
    victim.kill();
    trap.release();
    victim.start();
    String replaced = trial.awaitWriterAfter(epoch);
    victim.awaitReady();
    return victim.name() + (inCommit ? " during a commit, " : ", ") + replaced;
  }

  static String killJobManager(Trial trial) throws Exception {
    long epoch = trial.cluster.epoch();
    trial.cluster.flink.jobManager().kill();
    trial.cluster.startAll();
    return trial.awaitWriterAfter(epoch);
  }

  static String killControl(Trial trial) throws Exception {
    long epoch = trial.cluster.epoch();
    Child leader = trial.leader().process();
    trial.sleepUpTo(800);
    leader.kill();
    leader.start();
    String replaced = trial.awaitWriterAfter(epoch);
    leader.awaitReady();
    return leader.name() + " led, " + replaced;
  }

  static String killQueryServer(Trial trial) {
    return killUntilRefused(trial, trial.cluster.query.process());
  }

  static String killPostgres(Trial trial) {
    return killUntilRefused(trial, trial.cluster.postgres.process());
  }

  private static String killUntilRefused(Trial trial, Child victim) {
    long refusals = trial.watcher.refusals();
    victim.kill();
    trial.waiting.until("the reader is refused", () -> trial.watcher.refusals() > refusals);
    victim.start().awaitReady();
    return "the reader was refused " + (trial.watcher.refusals() - refusals) + " times";
  }

  static String killKafka(Trial trial) {
    return killUntilStalled(trial, trial.cluster.kafka.process());
  }

  static String killS3(Trial trial) {
    return killUntilStalled(trial, trial.cluster.s3.process());
  }

  private static String killUntilStalled(Trial trial, Child victim) {
    victim.kill();
    String stalled = StorageFaults.awaitStall(trial);
    victim.start().awaitReady();
    return stalled;
  }

  /**
   * Pauses the committer's TaskManager with a write on the way, which arrives once another writer
   * has committed the same records. Either the write has yet to begin, or it lacks only its COMMIT.
   */
  static String zombieWriter(Trial trial) throws Exception {
    CatalogProxy proxy = trial.cluster.catalogProxy;
    // So that the next write is of segments and offsets, and not of the dictionary.
    trial.feed.regularsOnly(true);
    trial.settle();
    trial.feed.start();
    Trap trap = proxy.holdCommit(Write.STREAM);
    Child zombie = trial.heldBy(trap);
    boolean holdsLock = trial.random.nextInt(3) == 0;
    if (!holdsLock) {
      Trap next = proxy.holdNextWrite(zombie);
      trap.release();
      trap = next;
      trial.heldBy(trap);
    }
    zombie.pause();
    trial.feed.regularsOnly(false);
    String replaced = trial.awaitWriterAfter(trial.cluster.epoch());
    trap.release();
    zombie.resume();
    assertThat(trial.waiting.value("the zombie's write ends", trap.committed))
        .as("the zombie committed")
        .isFalse();
    zombie.awaitReady();
    return zombie.name()
        + (holdsLock ? " held the lock, " : " woke and wrote, ")
        + replaced
        + ", write refused";
  }

  /** Its job goes on running until the other control process has started one. */
  static String zombieControl(Trial trial) throws Exception {
    Child zombie = trial.leader().process();
    trial.sleepUpTo(800);
    long epoch = trial.cluster.epoch();
    zombie.pause();
    String replaced = trial.awaitWriterAfter(epoch);
    zombie.resume();
    zombie.awaitReady();
    return zombie.name() + " led, " + replaced;
  }

  static String deleteFlinkState(Trial trial) throws Exception {
    Cluster cluster = trial.cluster;
    long epoch = cluster.epoch();
    cluster.flinkProcesses().forEach(Child::kill);
    long files;
    try (Stream<Path> all = Files.walk(cluster.flinkHome())) {
      files = all.filter(Files::isRegularFile).count();
    }
    assertThat(files).isPositive();
    FileUtils.deleteDirectory(cluster.flinkHome().toFile());
    cluster.startAll();
    return files + " files, " + trial.awaitWriterAfter(epoch);
  }

  /** The cube has committed records since the savepoint, which Flink's offsets would repeat. */
  static String restoreOldSavepoint(Trial trial) throws Exception {
    FlinkCluster flink = trial.cluster.flink;
    String savepoints = "/jobs/" + trial.ingestionJob().path("jid").asText() + "/savepoints";
    String request =
        "{\"target-directory\": \"" + trial.cluster.folder().resolve("savepoints").toUri() + "\"}";
    String outcome =
        savepoints + "/" + flink.send("POST", savepoints, request).required("request-id").asText();
    trial.waiting.until("a savepoint", () -> flink.get(outcome).hasNonNull("operation"));
    String savepoint = flink.get(outcome).path("operation").required("location").asText();
    long before = trial.oracle.counters().get("accepted");
    trial.feed.burst(500);
    trial.settle();
    long age = trial.oracle.counters().get("accepted") - before;
    trial.feed.start();

    JsonNode job = restartControl(trial, 2, "execution.state-recovery.path: \"" + savepoint + "\"");
    JsonNode restored =
        flink.get("/jobs/" + job.path("jid").asText() + "/checkpoints").at("/latest/restored");
    assertThat(restored.path("external_path").asText()).isEqualTo(savepoint);
    restartControl(trial, 2, "");
    trial.cluster.startAll();
    return "Flink restored a savepoint from " + age + " events before";
  }

  static String rescale(Trial trial) throws Exception {
    for (int parallelism : List.of(1, 4, 2)) {
      JsonNode source = restartControl(trial, parallelism, "").path("vertices").get(0);
      assertThat(source.path("parallelism").asInt()).isEqualTo(parallelism);
    }
    trial.cluster.startAll();
    return "Flink committed at each parallelism";
  }

  /** Leaves one control process, with new settings, and gives its job once that has committed. */
  private static JsonNode restartControl(Trial trial, int parallelism, String flinkProperties)
      throws Exception {
    Cluster cluster = trial.cluster;
    cluster.controlProcesses().forEach(Child::kill);
    long epoch = cluster.epoch();
    cluster.configure(parallelism, flinkProperties);
    trial.anyOf(cluster.controlProcesses()).start().awaitReady();
    trial.awaitWriterAfter(epoch);
    return trial.ingestionJob();
  }
}
