package io.tidecube.cube;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Part;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A valid cube definition, with its names resolved to fields.
 *
 * @param columns every declared column but the time
 * @param measures the stored measures, COUNT_ALL first, with the total of each top-N but no counter
 * @param readings how each field, the time included, is read from an event, by field id
 * @param nextFieldId the lowest id that no column of this cube has ever had
 * @param json the cube file as it was applied, in JSON
 */
public record Cube(
    String name,
    Source source,
    Time time,
    List<Field> columns,
    List<Field> dimensions,
    List<Measure> measures,
    List<TopN> topNs,
    CuboidRules cuboids,
    Map<Integer, Reading> readings,
    FlatTable flat,
    Retention retention,
    CompactionSettings compaction,
    int nextFieldId,
    String json)
    implements Serializable {
  /**
   * Where events come from.
   *
   * @param topic empty for a cube that is fed by files alone
   * @param cutover the stream's events before this time are left out, as history comes from files
   */
  public record Source(String topic, Start start, @Nullable Instant cutover, Encoding encoding)
      implements Serializable {
    public boolean hasTopic() {
      return !topic.isEmpty();
    }
  }

  /** Where in its topic a new cube begins. */
  public enum Start {
    EARLIEST,
    LATEST
  }

  /**
   * The time column.
   *
   * @param format iso, epoch_seconds, epoch_millis, epoch_micros, or a DateTimeFormatter pattern
   * @param maxAhead an event further than this ahead of the clock is rejected
   * @param minEpoch an epoch number from 1970 up to this is rejected, as being in the wrong unit
   */
  public record Time(
      Field field, String format, TimeLevel grain, ZoneId zone, Duration maxAhead, Instant minEpoch)
      implements Serializable {
    /** The name of the time of a cube with no time column, which no column can have. */
    static final String HIDDEN = " none";

    /** Without a time column, every event is stored at time 0, and SQL sees no time. */
    public boolean declared() {
      return !field.name().equals(HIDDEN);
    }

    /** Refuses a range of time where there is no time column. */
    public void checkRange(String cubeName) {
      if (!declared()) {
        throw new TidecubeException(
            ErrorCode.INVALID_REQUEST,
            "Cube "
                + cubeName
                + " has no time column, so it has no ranges of time. Leave out from and to.");
      }
    }
  }

  /**
   * How a field is read from an event.
   *
   * @param path the keys that lead to the value, outermost first; by default the column's name
   */
  public record Reading(List<String> path, OnError onError, @Nullable Past before)
      implements Serializable {}

  /**
   * A column's value for the events that were stored before it was, as {@link ColumnType#parse}
   * takes it.
   */
  public record Past(@Nullable String value) implements Serializable {}

  /** What a value that does not fit its column's type does to the event. */
  public enum OnError {
    REJECT,
    SET_NULL
  }

  /** How long things are kept, counted back from the clock. Null is forever. */
  public record Retention(
      @Nullable Duration events, @Nullable Duration rejects, @Nullable Duration raw)
      implements Serializable {
    public boolean keepsRaw() {
      return raw == null || !raw.isZero();
    }
  }

  public Reading reading(Field field) {
    return requireNonNull(readings.get(field.id()));
  }

  /** The time, then the other columns. */
  public List<Field> fields() {
    return Stream.concat(Stream.of(time.field()), columns.stream()).toList();
  }

  /** The {@link #fields} that users see: all but an undeclared time. */
  public List<Field> visibleFields() {
    return time.declared() ? fields() : columns;
  }

  /** Whether the two differ at most in how their files were written. */
  public boolean meansTheSameAs(Cube other) {
    return other.equals(
        new Cube(
            name,
            source,
            time,
            columns,
            dimensions,
            measures,
            topNs,
            cuboids,
            readings,
            flat,
            retention,
            compaction,
            nextFieldId,
            other.json));
  }

  /** The same cube with other derived columns and filter. */
  public Cube withFlat(FlatTable other) {
    return with(dimensions, measures, topNs, other, retention.raw());
  }

  /** The same cube, but for its raw events: a decoder of this one gives every column. */
  public Cube keepingEveryColumn() {
    return with(dimensions, measures, topNs, flat, null);
  }

  /** The same events, of which nothing but their number is stored. */
  public Cube onlyCounting() {
    return with(List.of(), List.of(Measure.COUNT_ALL), List.of(), flat, Duration.ZERO);
  }

  private Cube with(
      List<Field> keys,
      List<Measure> stored,
      List<TopN> tops,
      FlatTable derived,
      @Nullable Duration raw) {
    return new Cube(
        name,
        source,
        time,
        columns,
        keys,
        stored,
        tops,
        cuboids,
        readings,
        derived,
        new Retention(retention.events(), retention.rejects(), raw),
        compaction,
        nextFieldId,
        json);
  }

  /** The cuboids that ingestion writes: the {@link #rollups}, and then any raw events. */
  public List<Cuboid> roots() {
    return retention.keepsRaw()
        ? Stream.concat(rollups().stream(), Stream.of(raw())).distinct().toList()
        : rollups();
  }

  public Part.Role roleOf(Cuboid root) {
    return rollups().contains(root) ? Part.Role.ROOT : Part.Role.RAW;
  }

  private Cuboid raw() {
    return new Cuboid(
        time.grain(),
        Stream.concat(dimensions.stream(), columns.stream()).distinct().toList(),
        List.of(Measure.COUNT_ALL));
  }

  /**
   * The roots from which other cuboids derive: the base, then the totals per key of exact top-Ns.
   */
  public List<Cuboid> rollups() {
    List<Measure> baseMeasures = new ArrayList<>(measures);
    Map<List<Field>, Set<Measure>> totals = new LinkedHashMap<>();
    for (TopN top : topNs) {
      // A key of many values is stored in far less space when rows are sorted by it first.
      List<Field> keys =
          Stream.concat(
                  top.counter().counterKey().stream().filter(key -> !dimensions.contains(key)),
                  dimensions.stream())
              .toList();
      if (keys.size() == dimensions.size()) {
        continue;
      }
      if (top.approximate()) {
        baseMeasures.add(top.counter());
      } else {
        totals
            .computeIfAbsent(keys, unused -> new LinkedHashSet<>())
            .add(top.counter().counterTotal());
      }
    }
    List<Cuboid> roots = new ArrayList<>();
    roots.add(new Cuboid(time.grain(), dimensions, baseMeasures));
    totals.forEach(
        (keys, summed) -> roots.add(new Cuboid(time.grain(), keys, List.copyOf(summed))));
    return roots;
  }

  /** The fields, time aside, whose values some root needs. Exact distinct counts need only ids. */
  public Set<Field> storedFields() {
    Set<Field> fields = new LinkedHashSet<>();
    for (Cuboid root : roots()) {
      fields.addAll(root.keys());
      root.measures().stream()
          .filter(measure -> measure.kind() != Measure.Kind.COUNT_DISTINCT)
          .forEach(measure -> fields.addAll(measure.inputs()));
    }
    return fields;
  }

  /** The stored fields and the distinct ones: all that an event must bring, time aside. */
  public Set<Field> keptFields() {
    Set<Field> fields = storedFields();
    fields.addAll(distinctFields());
    return fields;
  }

  /** The fields that have a global dictionary. */
  public List<Field> distinctFields() {
    return measures.stream()
        .filter(measure -> measure.kind() == Measure.Kind.COUNT_DISTINCT)
        .map(measure -> measure.inputs().get(0))
        .toList();
  }
}
