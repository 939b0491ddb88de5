package io.tidecube.query.routing;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Level;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.RowGroup;
import io.tidecube.segment.Segment;
import io.tidecube.sql.value.TextOutput;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The stored rows that answer one need: each piece of each segment from its cheapest part. */
public final class Routing {
  private static final double MIN_SHARE_TO_MATTER = 0.1;

  private final Cube cube;
  private final List<Segment> segments;
  private final Cuboid need;
  private final PartReader reader;
  private final List<Read> reads = new ArrayList<>();
  private final Map<Cuboid, Usage> usages = new LinkedHashMap<>();
  private final Map<TimeLevel, Double> eventsByLevel = new EnumMap<>(TimeLevel.class);

  /** The use made of one cuboid. */
  private record Usage(Map<Level, Integer> segments, String reason) {}

  /**
   * The need's level is ignored. Some root of the cube must cover it.
   *
   * @param totalsUpTo a segment of at most so many events gives totals per key in place of counters
   */
  public Routing(
      Cube cube,
      List<Segment> segments,
      Cuboid need,
      long totalsUpTo,
      TimeUse use,
      PartReader reader) {
    this.cube = cube;
    this.need = need;
    this.reader = reader;
    this.segments = segments;
    for (Segment segment : segments) {
      route(
          segment,
          totalsUpTo > 0 && segment.events() <= totalsUpTo ? need.withTotals() : need,
          TimeCutter.cut(segment, cube.time(), use));
    }
  }

  private void route(Segment segment, Cuboid wanted, List<TimePiece> pieces) {
    Map<TimeLevel, Part> parts = new EnumMap<>(TimeLevel.class);
    IdentityHashMap<Part, LongArrayList> ranges = new IdentityHashMap<>();
    for (TimePiece piece : pieces) {
      eventsByLevel.merge(piece.level(), piece.events(), Double::sum);
      Part part =
          parts.computeIfAbsent(
              piece.level(),
              level ->
                  segment
                      .cheapest(wanted.withLevel(level))
                      .orElseThrow(() -> missingFrom(segment)));
      LongArrayList known = ranges.get(part);
      if (known == null) {
        known = new LongArrayList();
        ranges.put(part, known);
        usages
            .computeIfAbsent(
                part.cuboid(),
                unused ->
                    new Usage(
                        new EnumMap<>(Level.class),
                        whyNotSmaller(segment, part, wanted.withLevel(piece.level()))))
            .segments
            .merge(segment.level(), 1, Integer::sum);
      }
      long from = part.cuboid().level().floor(piece.from(), cube.time().zone());
      if (!known.isEmpty() && known.topLong() >= from) {
        known.popLong();
      } else {
        known.add(from);
      }
      known.add(piece.to());
    }
    for (Part part : segment.parts()) {
      LongArrayList known = ranges.get(part);
      if (known != null) {
        addReads(segment, part, known, pieces);
      }
    }
  }

  /**
   * The refusal for a segment from before a change of the cube, or whose raw events have expired.
   */
  private TidecubeException missingFrom(Segment segment) {
    Cuboid finest = need.withLevel(cube.time().grain());
    long lastLacking =
        segments.stream()
            .filter(each -> each.cheapest(finest).isEmpty())
            .mapToLong(Segment::maxTime)
            .max()
            .orElseThrow();
    String from =
        TextOutput.of(
            ColumnType.instant(cube.time().grain().next(lastLacking, cube.time().zone())),
            cube.time().zone());
    List<Object> lacking =
        segment.shape().stream()
            .map(root -> lacks(root, finest))
            .min(Comparator.comparingInt(List::size))
            .orElseThrow();
    boolean onlyRaw = cube.rollups().stream().noneMatch(root -> root.covers(finest));
    return new TidecubeException(
        ErrorCode.CANNOT_ANSWER,
        "Cube %s has %s only from %s on: %s. Add WHERE %s >= '%s', or rebuild the earlier range with tidecube refresh%s."
            .formatted(
                cube.name(),
                onlyRaw ? "raw events with " + lacking : lacking,
                from,
                onlyRaw
                    ? "earlier ones have expired or were never kept"
                    : "the cube was changed since earlier events were stored",
                cube.time().field(),
                from,
                onlyRaw ? "" : ", or give a new column a value for the past with before"));
  }

  private void addReads(Segment segment, Part part, LongArrayList ranges, List<TimePiece> pieces) {
    double costPerRow = (double) part.cost(need) / part.rows();
    for (RowGroup group : reader.rowGroups(part)) {
      LongArrayList overlapping = new LongArrayList();
      for (int i = 0; i < ranges.size(); i += 2) {
        if (ranges.getLong(i) <= group.maxTime() && ranges.getLong(i + 1) > group.minTime()) {
          overlapping.addAll(ranges.subList(i, i + 2));
        }
      }
      if (!overlapping.isEmpty()) {
        long cost = Math.round(costPerRow * group.size());
        reads.add(
            new Read(
                group,
                segment.minTime(),
                overlapping,
                cost,
                levelOf(group, pieces),
                cube.time().zone()));
      }
    }
  }

  /** The finest level at which any of a row group's times are needed, or its own. */
  private static TimeLevel levelOf(RowGroup group, List<TimePiece> pieces) {
    TimeLevel stored = group.cuboid().level();
    TimeLevel finest = TimeLevel.MONTH;
    for (TimePiece piece : pieces) {
      if (piece.from() <= group.maxTime() + stored.micros() && piece.to() > group.minTime()) {
        finest = Collections.min(List.of(finest, piece.level()));
      }
    }
    return Collections.max(List.of(finest, stored));
  }

  /** Names what the smaller cuboid that comes nearest to the need lacks. */
  private static String whyNotSmaller(Segment segment, Part chosen, Cuboid need) {
    return segment.parts().stream()
        .filter(part -> part.rows() < chosen.rows() && !part.cuboid().covers(need))
        .map(Part::cuboid)
        .min(Comparator.comparingInt(cuboid -> lacks(cuboid, need).size()))
        .map(
            cuboid ->
                "the nearest smaller cuboid, "
                    + cuboid.level()
                    + " by "
                    + cuboid.keys()
                    + ", lacks "
                    + lacks(cuboid, need).stream()
                        .map(Object::toString)
                        .collect(Collectors.joining(" and ")))
        .orElse("no cheaper cuboid is built for these segments");
  }

  private static List<Object> lacks(Cuboid cuboid, Cuboid need) {
    List<Object> lacking = new ArrayList<>(need.keys());
    lacking.removeAll(cuboid.keys());
    for (Measure measure : need.measures()) {
      if (!cuboid.provides(measure)) {
        lacking.add(measure);
      }
    }
    if (cuboid.level().compareTo(need.level()) > 0) {
      lacking.add("time by " + need.level());
    }
    return lacking;
  }

  public List<Read> reads() {
    return reads;
  }

  /** The reads in steps that start small, for a query that soon has enough, and then grow. */
  public List<List<Read>> readsInSteps() {
    List<List<Read>> steps = new ArrayList<>();
    long allowed = 1;
    for (int from = 0, to = 0; from < reads.size(); from = to) {
      long rows = 0;
      while (to < reads.size() && rows < allowed) {
        rows += reads.get(to++).rowGroup().size();
      }
      steps.add(reads.subList(from, to));
      allowed = rows * 8;
    }
    return steps;
  }

  /** The need at each level of time at which a fair share of the events in range was needed. */
  public List<Cuboid> needs() {
    double total = eventsByLevel.values().stream().mapToDouble(Double::doubleValue).sum();
    return eventsByLevel.entrySet().stream()
        .filter(level -> level.getValue() >= total * MIN_SHARE_TO_MATTER)
        .map(level -> need.withLevel(level.getKey()))
        .toList();
  }

  /** Takes the number of rows that were read from each cuboid. */
  public List<Route> routes(Map<Cuboid, Long> rows) {
    List<Route> routes = new ArrayList<>();
    usages.forEach(
        (cuboid, usage) ->
            routes.add(
                new Route(
                    cube.name(),
                    cuboid,
                    usage.segments,
                    rows.getOrDefault(cuboid, 0L),
                    usage.reason)));
    return routes;
  }
}
