package io.tidecube.segment;

import io.tidecube.cuboid.Cuboid;
import java.io.Serializable;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * An immutable set of events, rolled up into one or more cuboids. The first part is the base. A
 * part's file may pass to the segment that replaces this one.
 *
 * @param minTime the earliest event's time, floored to the grain
 * @param maxTime the latest event's time, floored to the grain
 * @param eventsByDay the number of events by the start of their day, in the cube's zone
 */
public record Segment(
    String id,
    Level level,
    long minTime,
    long maxTime,
    NavigableMap<Long, Long> eventsByDay,
    Lineage lineage,
    List<Part> parts)
    implements Serializable {
  public Segment {
    eventsByDay = Collections.unmodifiableNavigableMap(new TreeMap<>(eventsByDay));
    parts = List.copyOf(parts);
  }

  public static String newId() {
    return UUID.randomUUID().toString();
  }

  public Part base() {
    return parts.get(0);
  }

  /** The parts that were written from events, the base first. */
  public List<Part> roots() {
    return parts.stream().filter(part -> part.role() != Part.Role.DERIVED).toList();
  }

  /** The roots' cuboids. Only segments of one shape can merge. */
  public List<Cuboid> shape() {
    return roots().stream().map(Part::cuboid).toList();
  }

  public static Collection<List<Segment>> byShape(List<Segment> segments) {
    return segments.stream()
        .collect(Collectors.groupingBy(Segment::shape, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  public Segment withoutRaw() {
    return withParts(parts.stream().filter(part -> part.role() != Part.Role.RAW).toList());
  }

  public long events() {
    return eventsByDay.values().stream().mapToLong(Long::longValue).sum();
  }

  public static long eventsOf(List<Segment> segments) {
    return segments.stream().mapToLong(Segment::events).sum();
  }

  public long bytes() {
    return parts.stream().mapToLong(part -> part.file().bytes()).sum();
  }

  /** The cheapest part that covers a need. */
  public Optional<Part> cheapest(Cuboid need) {
    return parts.stream()
        .filter(part -> part.cuboid().covers(need))
        .min(Comparator.comparingLong(part -> part.cost(need)));
  }

  /** The same events under a new id. */
  public Segment withParts(List<Part> others) {
    return new Segment(newId(), level, minTime, maxTime, eventsByDay, lineage, others);
  }

  public Segment committedAs(long sequence) {
    return new Segment(
        id, level, minTime, maxTime, eventsByDay, lineage.committedAs(sequence), parts);
  }

  /** The same segment, noting how its lookup columns were filled. */
  public Segment withLookups(Map<String, LookupUse> uses) {
    return new Segment(id, level, minTime, maxTime, eventsByDay, lineage.withLookups(uses), parts);
  }
}
