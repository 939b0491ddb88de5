package io.tidecube.ingestion;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.ingestion.IngestionStatus.State;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The meters of one cube's ingestion. Reading them asks nothing of the catalog or the brokers. */
final class CubeMeters implements AutoCloseable {
  private static final String PREFIX = "tidecube.ingestion.";

  private final MeterRegistry registry;
  private final CubeRunner runner;
  private final Tags cube;
  private final List<Meter> meters = new ArrayList<>();

  CubeMeters(MeterRegistry registry, CubeRunner runner) {
    this.registry = registry;
    this.runner = runner;
    cube = Tags.of("cube", runner.latest().name());
    records("accepted", RecordCounts::accepted);
    records("rejected", RecordCounts::rejected);
    records("tombstone", RecordCounts::tombstones);
    records("filtered", RecordCounts::filtered);
    records("past_retention", RecordCounts::pastRetention);
    counter(
        "unmatched",
        cube,
        each ->
            each.latest().counts().unmatched().values().stream().mapToLong(Long::longValue).sum());
    counter("commits", cube, each -> each.latest().progress().sequence());
    counter("restarts", cube, CubeRunner::restarts);
    gauge("lag.records", cube, IngestionStatus::lag);
    gauge("lag.seconds", cube, IngestionStatus::lagSeconds);
    meters.add(
        Gauge.builder(PREFIX + "last.commit.age.seconds", runner, CubeRunner::secondsSinceCommit)
            .tags(cube)
            .register(registry));
    for (State state : State.values()) {
      gauge(
          "state", cube.and("state", state.toString()), status -> status.state() == state ? 1 : 0);
    }
  }

  private void records(String outcome, ToDoubleFunction<RecordCounts> count) {
    counter(
        "records",
        cube.and("outcome", outcome),
        each -> count.applyAsDouble(each.latest().counts()));
  }

  private void counter(String name, Tags tags, ToDoubleFunction<CubeRunner> count) {
    meters.add(FunctionCounter.builder(PREFIX + name, runner, count).tags(tags).register(registry));
  }

  private void gauge(String name, Tags tags, ToDoubleFunction<IngestionStatus> value) {
    meters.add(
        Gauge.builder(
                PREFIX + name, runner, each -> value.applyAsDouble(each.status(each.latest())))
            .tags(tags)
            .register(registry));
  }

  @Override
  public void close() {
    meters.forEach(registry::remove);
  }
}
