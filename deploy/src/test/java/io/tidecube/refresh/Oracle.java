package io.tidecube.refresh;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/** What a cube should hold, as plain lists. Steps are numbered in the order they were asked for. */
final class Oracle {
  static final Instant START = Instant.parse("2024-01-29T00:00:00Z");
  static final int HOURS = 5 * 24;

  /** What the cube's definition may or may not store, with the SQL that needs it. */
  enum Feature {
    COLOUR(
        "COUNT(*) FILTER (WHERE colour = 'c0')",
        events -> events.stream().filter(event -> event.colour == 0).count()),
    LARGEST(
        "COALESCE(MAX(v), 0)",
        events -> events.stream().mapToLong(event -> event.v).max().orElse(0)),
    USERS(
        "COUNT(DISTINCT u)", events -> events.stream().map(event -> event.user).distinct().count());

    final String sql;

    @SuppressWarnings("ImmutableEnumChecker") // The functions are pure.
    final ToLongFunction<List<Event>> value;

    Feature(String sql, ToLongFunction<List<Event>> value) {
      this.sql = sql;
      this.value = value;
    }
  }

  /** A record, and what the cube has made of it. */
  static final class Event {
    final int hour;
    final int key;
    final int colour;
    final int user;
    final long v;
    final boolean unfit;
    int step;
    String region = "";
    final Set<Feature> stored = EnumSet.noneOf(Feature.class);

    Event(SplittableRandom random, int hour, boolean unfit) {
      this.hour = hour;
      this.unfit = unfit;
      key = random.nextInt(4);
      colour = random.nextInt(2);
      user = random.nextInt(1 << random.nextInt(8));
      v = random.nextLong(1L << random.nextInt(12));
    }

    String json() {
      return "{\"ts\":\"%s\",\"k\":\"k%s\",\"colour\":\"c%s\",\"u\":\"u%s\",\"v\":%s,\"w\":%s}"
          .formatted(timeOf(hour).plusSeconds(v), key, colour, user, v, unfit ? "\"n/a\"" : "1");
    }
  }

  final List<Event> events = new ArrayList<>();
  final List<Event> rejects = new ArrayList<>();
  final Set<Feature> features = EnumSet.of(Feature.USERS);
  List<String> regions = List.of();
  boolean strict = true;

  static Instant timeOf(int hour) {
    return START.plus(Duration.ofHours(hour));
  }

  String cubeFile(String name, boolean raw) {
    return """
        name: %1$s
        source: {topic: %1$s}
        time: {column: ts, grain: hour}
        columns: {k: varchar, colour: varchar, u: varchar, v: bigint, w: {type: integer, on_error: %2$s},
          region: {lookup: places.region, by: [k]}}
        dimensions: [k, region%3$s]
        measures: [sum(v)%4$s%5$s]
        keep_raw: %6$s
        """
        .formatted(
            name,
            strict ? "reject" : "set_null",
            features.contains(Feature.COLOUR) ? ", colour" : "",
            features.contains(Feature.LARGEST) ? ", max(v)" : "",
            features.contains(Feature.USERS) ? ", count_distinct(u)" : "",
            raw ? "forever" : "none");
  }

  void toggle(Feature feature) {
    if (!features.add(feature)) {
      features.remove(feature);
      events.forEach(event -> event.stored.remove(feature));
    }
  }

  void ingest(List<Event> records, int step) {
    for (Event event : records) {
      event.step = step;
      (event.unfit && strict ? rejects : events).add(decode(event));
    }
  }

  private Event decode(Event event) {
    event.region = regions.get(event.key);
    event.stored.addAll(features);
    return event;
  }

  /** Decodes anew the events in a range that pass, and drops the others. Gives both numbers. */
  List<Long> refresh(Predicate<Event> inRange, Predicate<Event> passes) {
    long before = events.stream().filter(inRange).count();
    events.removeIf(inRange.and(passes.negate()));
    events.stream().filter(inRange).forEach(this::decode);
    return List.of(before, events.stream().filter(inRange).count());
  }

  List<Long> replace(Predicate<Event> inRange, List<Event> others, int step) {
    long before = events.stream().filter(inRange).count();
    events.removeIf(inRange);
    rejects.removeIf(inRange);
    ingest(others, step);
    return List.of(before, (long) others.size());
  }

  void replay(int step) {
    List<Event> due = rejects.stream().filter(event -> !strict && event.step < step).toList();
    rejects.removeAll(due);
    ingest(due, step);
  }

  /** The count and sum of each hour, key and region. */
  Map<String, List<Long>> totals() {
    return events.stream()
        .collect(
            Collectors.toMap(
                event ->
                    timeOf(event.hour).getEpochSecond() + " k" + event.key + " " + event.region,
                event -> List.of(1L, event.v),
                (one, other) -> List.of(one.get(0) + other.get(0), one.get(1) + other.get(1))));
  }
}
