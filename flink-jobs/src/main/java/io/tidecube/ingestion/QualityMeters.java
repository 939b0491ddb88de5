package io.tidecube.ingestion;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Quality;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Shows one cube's {@link Quality}, with a meter for each reason and column as it appears. */
final class QualityMeters implements AutoCloseable {
  private final Catalog catalog;
  private final MeterRegistry registry;
  private final Map<List<String>, Meter> meters = new HashMap<>();
  private volatile Quality quality = Quality.NONE;
  private long sequence;

  QualityMeters(Catalog catalog, MeterRegistry registry) {
    this.catalog = catalog;
    this.registry = registry;
  }

  /** Reads the catalog only if the cube has committed since the last call. */
  void follow(CubeSnapshot cube) {
    if (cube.progress().sequence() == sequence) {
      return;
    }
    quality = catalog.commits().quality(cube.uuid());
    sequence = cube.progress().sequence();
    for (String reason : quality.rejects().keySet()) {
      meters.computeIfAbsent(
          List.of("reason", reason),
          unused ->
              FunctionCounter.builder(
                      "tidecube.ingestion.rejects",
                      this,
                      self -> (double) self.quality.rejects().getOrDefault(reason, 0L))
                  .tags("cube", cube.name(), "reason", reason)
                  .register(registry));
    }
    for (String column : quality.recent().nulls().keySet()) {
      meters.computeIfAbsent(
          List.of("column", column),
          unused ->
              Gauge.builder(
                      "tidecube.ingestion.null.rate",
                      this,
                      self -> self.quality.recent().nullRate(column))
                  .tags("cube", cube.name(), "column", column)
                  .register(registry));
    }
  }

  @Override
  public void close() {
    meters.values().forEach(registry::remove);
  }
}
