package io.tidecube.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.testing.processes.Child;
import io.tidecube.testing.processes.Jvm;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs faults one after another on one cluster, and exits with 1 at the first wrong result. */
@Command(name = ".ci/faults", mixinStandardHelpOptions = true)
public final class FaultSuite implements Callable<Integer> {
  private static final Duration FAULT_LIMIT = Duration.ofMinutes(8);

  @Option(names = "--faults", description = "How many. Default: each kind once.")
  private int count = Fault.values().length;

  @Option(names = "--seed", description = "Chooses the faults, their moments and the records.")
  private long seed = 1;

  @Option(names = "--only", split = ",", description = "Just these: ${COMPLETION-CANDIDATES}.")
  private List<Fault> only = List.of();

  @Option(
      names = "--installed-jar",
      description = "Put the job jar in Flink's lib, and send none with a job.")
  private boolean installed;

  @Option(names = "--folder", required = true, hidden = true)
  private Path folder;

  @Option(names = "--job-jar", required = true, hidden = true)
  private Path jobJar;

  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();
  private final long started = System.nanoTime();

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new FaultSuite())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(this::closeParts));
    Trial trial = new Trial(new Cluster(folder, jobJar, installed, parts), seed, parts);
    try {
      run(trial);
      return 0;
    } catch (Exception | AssertionError failure) {
      (failure instanceof ExecutionException ? failure.getCause() : failure)
          .printStackTrace(System.out);
      say("FAILED with seed " + seed + ". The logs are in " + folder);
      say(
          "The cube's status: "
              + limited(() -> trial.cluster.query.api().get("cubes/events/status")));
      return 1;
    }
  }

  private void run(Trial trial) throws Exception {
    trial.settle();
    for (Child process : trial.cluster.workers()) {
      Jvm.archiveClasses(process);
    }
    Jvm.archiveClasses(trial.cluster.kafka.process());
    trial.settle();
    say("The cluster is up. Seed " + seed);
    List<Fault> faults = only.isEmpty() ? Fault.deal(count, seed) : only;
    for (int done = 0; done < faults.size(); done++) {
      Fault fault = faults.get(done);
      long from = System.nanoTime();
      String effect = limited(() -> strike(trial, fault));
      say(
          String.format(
              Locale.ROOT,
              "%3d %-22s %5.1f s  %s",
              done + 1,
              fault,
              (System.nanoTime() - from) / 1e9,
              effect));
    }
    limited(() -> checkStore(trial));
    say(
        "PASSED %s faults with seed %s. %s answers were exact, and %s reads were refused. %s"
            .formatted(
                faults.size(),
                seed,
                trial.watcher.answers(),
                trial.watcher.refusals(),
                new TreeMap<>(trial.oracle.counters())));
  }

  private static String strike(Trial trial, Fault fault) {
    try {
      trial.feed.start();
      trial.sleepUpTo(800);
      String effect = fault.action.strike(trial);
      trial.settle();
      return effect;
    } catch (Exception | AssertionError failure) {
      throw new AssertionError(fault + " did not end well", failure);
    }
  }

  /** Every file is read once more: by a compaction, and then by verify. */
  private static boolean checkStore(Trial trial) {
    JsonNode job = trial.awaitJob(trial.compact("month"));
    assertThat(job.path("state").asText()).as("%s", job).isEqualTo("succeeded");
    trial.settle();
    trial.checkSessions();
    JsonNode report = trial.call("verify", Map.of());
    assertThat(report.path("ok").asBoolean()).as("%s", report).isTrue();
    return true;
  }

  /** A call to a server that hangs must not hang the suite. */
  private static <T> T limited(Supplier<T> step) throws Exception {
    return CompletableFuture.supplyAsync(step, task -> new Thread(task).start())
        .get(FAULT_LIMIT.toSeconds(), TimeUnit.SECONDS);
  }

  private void say(String line) {
    System.out.printf(
        Locale.ROOT,
        "%tT %5d s  %s%n",
        ZonedDateTime.now(ZoneId.systemDefault()),
        (System.nanoTime() - started) / 1_000_000_000,
        line);
  }

  private void closeParts() {
    for (AutoCloseable part; (part = parts.poll()) != null; ) {
      try {
        part.close();
      } catch (Exception failure) {
        say("Could not close " + part + ": " + failure);
      }
    }
  }
}
