package io.tidecube.ingestion;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.CubeState;
import io.tidecube.catalog.Seats;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.StreamProgress;
import io.tidecube.catalog.Writer;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.flink.Failures;
import io.tidecube.ingestion.IngestionStatus.State;
import io.tidecube.kafka.Brokers;
import io.tidecube.kafka.Brokers.Mark;
import io.tidecube.kafka.Topic;
import io.tidecube.kafka.UnreadableRecordsException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one cube's job in step with the catalog and its topic while this process leads the cube,
 * and otherwise only follows how it is doing. One thread drives it; any may ask for its status.
 */
final class CubeRunner {
  static final Duration BROKER_LIMIT = Duration.ofSeconds(3);

  private static final Logger LOG = LoggerFactory.getLogger(CubeRunner.class);
  private static final Duration FIRST_RETRY = Duration.ofMillis(100);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(5);
  private static final int FAILURES_SHOWN_AS_FAILED = 5;

  /** A job that has run for this long is taken to be well, even with nothing to commit. */
  private static final Duration SETTLED = Duration.ofSeconds(15);

  private static final Seats.Report LEADERLESS =
      new Seats.Report(
          State.WAITING.name(),
          "Nothing is ingesting this cube. It goes on once a process with the control role, or its Flink application, is running.",
          0);

  private record Running(
      Writer.Ingestion writer, Topic topic, JobLauncher.Handle handle, long startedAt) {}

  /** The failures in a row, with no commit since a sequence number. */
  private record Trouble(
      String error, int failures, long retryAt, long sequence, boolean unreadable) {}

  private final Catalog catalog;
  private final Brokers brokers;
  private final JobLauncher launcher;
  private final Leadership leadership;
  private final Lag lag = new Lag();
  private final RecentRecords recent;
  private final AtomicLong restarts = new AtomicLong();
  private long epoch;
  private volatile CubeSnapshot latest;
  private volatile @Nullable Running running;
  private volatile @Nullable Topic topic;
  private volatile @Nullable String awaited;
  private volatile @Nullable Trouble trouble;
  private volatile boolean leading;
  private volatile Seats.Report published = LEADERLESS;

  CubeRunner(
      CubeSnapshot cube,
      Catalog catalog,
      Brokers brokers,
      JobLauncher launcher,
      Leadership leadership) {
    this.leadership = leadership;
    leading = leadership.leads(cube.uuid());
    this.catalog = catalog;
    this.brokers = brokers;
    this.launcher = launcher;
    latest = cube;
    recent = new RecentRecords(cube.counts());
  }

  /** Ends a job that is fenced, and notes one that has failed. It asks nothing of the brokers. */
  void follow(CubeSnapshot cube, Seats.@Nullable Report report) {
    published = report == null ? LEADERLESS : report;
    leading = leadership.leads(cube.uuid());
    latest = cube;
    recent.saw(cube.progress());
    if (cube.state().epoch() != epoch || !leading) {
      epoch = cube.state().epoch();
      trouble = null;
      stop();
    }
    Running current = running;
    Trouble known = trouble;
    if (known != null
        && (cube.progress().sequence() > known.sequence
            || (current != null && System.nanoTime() - current.startedAt > SETTLED.toNanos()))) {
      trouble = null;
    }
    Throwable failure = current == null ? null : current.handle.failure();
    if (current != null && failure != null) {
      running = null;
      failed(current.writer, failure);
    }
  }

  /** Acts on what the brokers said of the topic. */
  void follow(CompletableFuture<Optional<Topic>> described) {
    Topic found;
    try {
      found = described.join().orElse(null);
    } catch (RuntimeException failure) {
      unreachable(failure);
      return;
    }
    topic = found;
    awaited =
        found != null
            ? null
            : "Topic %s does not exist. The cube starts reading once it does."
                .formatted(latest.cube().source().topic());
    if (awaited == null) {
      awaited = catalog.lookups().awaitedBy(latest.cube()).orElse(null);
    }
    Running current = running;
    if (current != null && !current.topic.equals(found)) {
      stop();
    }
    Trouble known = trouble;
    if (leading
        && running == null
        && latest.state().mode() == CubeState.Mode.RUNNING
        && (known == null || System.nanoTime() - known.retryAt >= 0)) {
      try {
        start(found);
      } catch (RuntimeException failure) {
        failed(null, failure);
      }
    }
  }

  void unreachable(RuntimeException failure) {
    topic = null;
    Throwable cause = Failures.rootOf(failure);
    awaited =
        "Kafka at %s %s. The cube goes on once it does."
            .formatted(
                brokers.address(),
                cause instanceof TimeoutException
                    ? "does not answer"
                    : "does not describe topic %s (%s)"
                        .formatted(latest.cube().source().topic(), cause.getMessage()));
  }

  private void start(@Nullable Topic found) {
    if (found == null) {
      if (awaitsLatest(latest)) {
        // The topic is younger than the cube, so all of it is to be read.
        catalog.commits().begin(startWriter(), null, Map.of(0, 0L), List.of());
      }
      return;
    }
    // A cube that starts at the end of its topic notes where that is, even while it waits.
    boolean waits =
        catalog.lookups().awaitedBy(latest.cube()).isPresent() || launcher.outage().isPresent();
    if (waits && !awaitsLatest(latest)) {
      return;
    }
    // The last writer may still be committing. Only once it is fenced do the offsets stand still,
    // so that a log which ends below them has really been cut back.
    Writer.Ingestion writer = startWriter();
    CubeSnapshot cube = catalog.findByUuid(writer.cubeUuid()).orElse(latest);
    List<StartPlan.Log> logs;
    try {
      logs = logsOf(found, cube);
    } catch (RuntimeException failure) {
      unreachable(failure);
      return;
    }
    StartPlan plan =
        StartPlan.of(
            writer.cube().source().start(),
            cube.progress(),
            found,
            logs,
            catalog.clock().instant());
    Trouble known = trouble;
    if (cube.state().gapAccepted() || (known != null && known.unreadable)) {
      plan =
          plan.pastUnreadable(
              (partition, offset) ->
                  brokers.firstReadable(
                      new TopicPartition(found.name(), partition),
                      offset,
                      logs.get(partition).stableEnd(),
                      BROKER_LIMIT),
              catalog.clock().instant());
    }
    if (!plan.gaps().isEmpty() && !cube.state().gapAccepted()) {
      fail(writer, plan.explainGaps(writer.cube()));
      return;
    }
    catalog.commits().begin(writer, found.id(), plan.offsets(), plan.gaps());
    if (waits) {
      return;
    }
    running = new Running(writer, found, launcher.launch(writer, found), System.nanoTime());
  }

  /** Whether the cube starts at the end of its topic, and has yet to learn where that is. */
  static boolean awaitsLatest(CubeSnapshot cube) {
    return cube.cube().source().start() == Cube.Start.LATEST && cube.progress().offsets().isEmpty();
  }

  private Writer.Ingestion startWriter() {
    Writer.Ingestion writer = leadership.startWriter(latest.uuid());
    if (writer.definitionVersion() != latest.definitionVersion()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT, "The cube was changed while it was starting.");
    }
    epoch = writer.epoch();
    return writer;
  }

  private List<StartPlan.Log> logsOf(Topic found, CubeSnapshot cube) {
    List<Long> starts = brokers.offsets(found, Mark.START, BROKER_LIMIT);
    List<Long> stable = brokers.offsets(found, Mark.STABLE_END, BROKER_LIMIT);
    List<Long> ends = brokers.offsets(found, Mark.END, BROKER_LIMIT);
    return IntStream.range(0, found.partitions())
        .mapToObj(
            partition ->
                new StartPlan.Log(
                    starts.get(partition),
                    stable.get(partition),
                    ends.get(partition),
                    cutBackTo(found, cube, partition)))
        .toList();
  }

  /** A job fails by itself on a log that was cut back, so only then is it worth asking where. */
  private OptionalLong cutBackTo(Topic found, CubeSnapshot cube, int partition) {
    StreamProgress progress = cube.progress();
    boolean suspect = trouble != null || cube.state().gapAccepted();
    return suspect && found.id().equals(progress.topicId()) && progress.leaderEpoch(partition) >= 0
        ? brokers.cutBackTo(
            new TopicPartition(found.name(), partition),
            requireNonNull(progress.offsets().get(partition)),
            progress.leaderEpoch(partition),
            BROKER_LIMIT)
        : OptionalLong.empty();
  }

  private void failed(Writer.@Nullable Ingestion writer, Throwable failure) {
    TidecubeException known = Failures.explain(failure);
    if (known instanceof StopWritingException) {
      return;
    }
    if (writer != null && known.code() == ErrorCode.LIMIT_EXCEEDED) {
      fail(writer, String.valueOf(known.getMessage()));
      return;
    }
    Trouble before = trouble;
    int failures = before == null ? 1 : before.failures + 1;
    long wait =
        Math.min(LONGEST_RETRY.toNanos(), FIRST_RETRY.toNanos() << Math.min(failures - 1, 10));
    String cause = known.getMessage();
    trouble =
        new Trouble(
            cause + " Ingestion keeps retrying from its last commit.",
            failures,
            System.nanoTime() + wait,
            latest.progress().sequence(),
            known instanceof UnreadableRecordsException);
    restarts.incrementAndGet();
    LOG.warn("Ingestion of cube {} stopped, and will start again: {}", latest.name(), cause);
    LOG.debug("The failure was", failure);
  }

  private void fail(Writer.Ingestion writer, String error) {
    LOG.error("Cube {} has failed. {}", latest.name(), error);
    catalog.cubes().fail(writer, error);
  }

  void stop() {
    Running current = running;
    running = null;
    if (current != null) {
      current.handle.cancel();
    }
  }

  /** The topic, if the brokers described it when last asked. */
  Optional<Topic> topic() {
    return Optional.ofNullable(topic);
  }

  void sawEnds(Topic of, List<Long> ends) {
    lag.saw(of, ends, catalog.clock().instant());
  }

  Optional<Writer.Ingestion> writer() {
    return Optional.ofNullable(running).map(Running::writer);
  }

  /** Whether the cube should have a job, and has none. */
  boolean starting() {
    return leading
        && running == null
        && latest.state().mode() == CubeState.Mode.RUNNING
        && latest.cube().source().hasTopic();
  }

  CubeSnapshot latest() {
    return latest;
  }

  /** NaN before the first. */
  double secondsSinceCommit() {
    Instant last = latest.progress().lastCommit();
    return last == null
        ? Double.NaN
        : Duration.between(last, catalog.clock().instant()).toMillis() / 1000.0;
  }

  long restarts() {
    return report(latest).restarts();
  }

  /** Tells other processes how the job is doing, unless they know. */
  void publish() {
    Seats.Report now = report(latest);
    if (leading && !now.equals(published)) {
      leadership.publish(latest.uuid(), now);
    }
  }

  /** How the cube would be doing if it were meant to run. */
  private Seats.Report report(CubeSnapshot cube) {
    if (!leading) {
      return published;
    }
    recent.saw(cube.progress());
    Running current = running;
    String waitingFor =
        Optional.ofNullable(awaited)
            .or(() -> launcher.outage().map(why -> why + " The cube goes on once it does."))
            .orElse(current != null && current.handle.waitsForSlots() ? Failures.NO_SLOTS : null);
    Trouble known = trouble;
    State state = State.RUNNING;
    String error = null;
    if (waitingFor != null) {
      state = State.WAITING;
      error = waitingFor;
    } else if (known != null && known.sequence >= cube.progress().sequence()) {
      state = known.failures < FAILURES_SHOWN_AS_FAILED ? State.RUNNING : State.FAILED;
      error = known.error;
    } else if (current == null && topic == null) {
      state = State.WAITING;
    } else if (recent.mostlyRejected()) {
      state = State.DEGRADED;
      error = "Most recent records were rejected. To see why, run: tidecube rejects " + cube.name();
    }
    return new Seats.Report(state.name(), error, restarts.get());
  }

  IngestionStatus status(CubeSnapshot cube) {
    State state = State.RUNNING;
    String error = null;
    if (cube.state().mode() != CubeState.Mode.RUNNING) {
      state = cube.state().mode() == CubeState.Mode.PAUSED ? State.PAUSED : State.FAILED;
      error = cube.state().error();
    } else if (cube.cube().source().hasTopic()) {
      Seats.Report report = report(cube);
      state = State.valueOf(report.state());
      error = report.error();
    } else if (cube.counts().total() == 0) {
      state = State.WAITING;
      error =
          "The cube has no topic, and no file yet. Load some with: tidecube backfill "
              + cube.name()
              + " FILES";
    }
    return new IngestionStatus(
        state,
        error,
        lag.records(cube.progress()),
        lag.seconds(cube.progress(), catalog.clock().instant()));
  }
}
