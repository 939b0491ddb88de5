package io.tidecube.http;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.compactor.Compactor;
import io.tidecube.segment.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Every meter in Prometheus's text format, with what the cubes store as of the request. */
final class MetricsPage implements Handler {
  private static final Pattern CUBE_TAG = Pattern.compile("cube=\"([^\"]*)\"");

  private final Catalog catalog;
  private final PrometheusMeterRegistry meters;
  private final MultiGauge segments;
  private final MultiGauge bytes;
  private final Compactor compactor;
  private final MultiGauge backlogSegments;
  private final MultiGauge backlogBytes;

  MetricsPage(Catalog catalog, Compactor compactor, PrometheusMeterRegistry meters) {
    this.catalog = catalog;
    this.meters = meters;
    this.compactor = compactor;
    backlogSegments =
        MultiGauge.builder("tidecube.compaction.backlog.segments")
            .description("Segments that are due to be merged")
            .register(meters);
    backlogBytes =
        MultiGauge.builder("tidecube.compaction.backlog.bytes")
            .description("The size of the segments that are due to be merged")
            .register(meters);
    segments =
        MultiGauge.builder("tidecube.segments").description("Current segments").register(meters);
    bytes =
        MultiGauge.builder("tidecube.stored.bytes")
            .description("The size of current files")
            .register(meters);
  }

  @Override
  public synchronized void handle(Context request) {
    List<MultiGauge.Row<?>> counts = new ArrayList<>();
    List<MultiGauge.Row<?>> sizes = new ArrayList<>();
    List<MultiGauge.Row<?>> dueCounts = new ArrayList<>();
    List<MultiGauge.Row<?>> dueSizes = new ArrayList<>();
    for (CubeSnapshot cube : catalog.snapshots()) {
      Tags tags = Tags.of("cube", cube.name());
      sizes.add(MultiGauge.Row.of(tags, cube.bytes()));
      Compactor.Backlog due = compactor.backlog(cube);
      dueCounts.add(MultiGauge.Row.of(tags, due.segments()));
      dueSizes.add(MultiGauge.Row.of(tags, due.bytes()));
      for (Level level : Level.values()) {
        counts.add(
            MultiGauge.Row.of(
                tags.and("level", level.toString()), CubeJson.segmentsAt(cube, level)));
      }
    }
    segments.register(counts, true);
    bytes.register(sizes, true);
    backlogSegments.register(dueCounts, true);
    backlogBytes.register(dueSizes, true);
    request
        .contentType("text/plain; version=0.0.4; charset=utf-8")
        .result(readableBy(Gate.caller(request), meters.scrape()));
  }

  /** A meter about one cube must say so with the tag {@code cube}. */
  private String readableBy(Identity caller, String page) {
    if (caller.cubeUuids() == null) {
      return page;
    }
    List<String> readable = caller.cubes(catalog).stream().map(CubeSnapshot::name).toList();
    return page.lines()
        .filter(
            line ->
                CUBE_TAG.matcher(line).results().allMatch(tag -> readable.contains(tag.group(1))))
        .collect(Collectors.joining("\n", "", "\n"));
  }
}
