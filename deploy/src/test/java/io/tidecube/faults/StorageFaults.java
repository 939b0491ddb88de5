package io.tidecube.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.faults.CatalogProxy.Trap;
import io.tidecube.faults.CatalogProxy.Write;
import io.tidecube.testing.TcpProxy;
import io.tidecube.testing.processes.Child;
import java.time.Duration;
import java.util.List;

/** A catalog, a store and disks that fail. */
final class StorageFaults {
  private static final Duration STALL = Duration.ofMillis(1500);

  private StorageFaults() {}

  static String loseReply(Trial trial, Write write) throws Exception {
    long epoch = trial.cluster.epoch();
    return lose(trial, trial.cluster.catalogProxy.holdCommit(write))
        + ", "
        + trial.awaitWriterAfter(epoch);
  }

  /** Lets a held COMMIT through, and drops the reply once PostgreSQL has confirmed it. */
  static String lose(Trial trial, Trap trap) throws Exception {

    trap.releaseAndLoseReply();
    assertThat(trial.waiting.value("the commit", trap.committed)).as("committed").isTrue();
    return "committed, and the reply dropped";
  }

  static String catalogOutage(Trial trial) {
    return outage(trial, trial.cluster.catalogProxy);
  }

  static String storeOutage(Trial trial) {
    return outage(trial, trial.cluster.storeProxy);
  }

  private static String outage(Trial trial, TcpProxy proxy) {
    proxy.cut();
    trial.waiting.until("clients try again", () -> proxy.refused() >= 3);
    trial.sleepUpTo(2500);
    proxy.mend();
    return proxy.refused() + " connections refused";
  }

  /** Waits until the cube has stood still for a while, with the feed still sending. */
  static String awaitStall(Trial trial) {
    long[] acceptedAndSince = {-1, 0};
    trial.waiting.until(
        "ingestion stalls",
        () -> {
          long accepted = trial.watcher.status().path("accepted").asLong();
          if (accepted != acceptedAndSince[0]) {
            acceptedAndSince[0] = accepted;
            acceptedAndSince[1] = System.nanoTime();
          }
          return System.nanoTime() - acceptedAndSince[1] > STALL.toNanos();
        });
    return "ingestion stalled at " + acceptedAndSince[0] + " events";
  }

  static String fillStoreDisk(Trial trial) throws Exception {
    Child s3 = trial.cluster.s3.process();
    String effect = fill(trial, trial.cluster.storeDisk, List.of(s3));
    if (!trial.cluster.storeDisk.isMounted()) {
      // The limit has also hit SeaweedFS's database of names, which needs a restart after that.
      s3.kill();
      s3.start().awaitReady();
    }
    return effect;
  }

  /** PostgreSQL stops if it cannot write its log, and is then started again. */
  static String fillCatalogDisk(Trial trial) throws Exception {
    Child postgres = trial.cluster.postgres.process();
    String effect = fill(trial, trial.cluster.catalogDisk, List.of(postgres));
    postgres.start().awaitReady();
    return effect;
  }

  /**
   * That of Flink's files, and of each server's cache and temporary files. A running job needs none
   * of them, so it is cancelled, and the next cannot start until there is room.
   */
  static String fillLocalDisk(Trial trial) throws Exception {
    Cluster cluster = trial.cluster;
    String job = "/jobs/" + trial.ingestionJob().path("jid").asText();
    String error = cluster.localDisk.fill(cluster.workers());
    cluster.flink.send("PATCH", job, "{}");
    trial.waiting.until(
        "the status names the full disk",
        () -> {
          cluster.localDisk.topUp();
          return trial
              .watcher
              .status()
              .path("error")
              .asText()
              .matches("(?s).*(No space left|File too large).*");
        });
    trial.sleepUpTo(1500);
    cluster.localDisk.free(cluster.workers());
    return "no job could start, on " + error;
  }

  private static String fill(Trial trial, Disk disk, List<Child> users) throws Exception {
    String job = "/jobs/" + trial.ingestionJob().path("jid").asText();
    String error = disk.fill(users);
    trial.waiting.until(
        "the job fails for lack of space",
        () -> {
          disk.topUp();
          // This is more than fits in the pages that a database has to spare.
          trial.feed.sendReject(trial.feed.noise(50_000));
          return !trial.cluster.flink.get(job).path("state").asText().equals("RUNNING");
        });
    trial.sleepUpTo(1500);
    disk.free(users);
    return "the job failed on " + error;
  }
}
