package io.tidecube.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the cube must hold, worked out with none of the product's code.
 *
 * <p>At any moment the cube holds a prefix of each lane, and a file whole or not at all. An answer
 * says how long each prefix is, and all its other numbers follow from that. So every answer is
 * checked exactly, even in the middle of a fault.
 */
final class Oracle {
  static final String CUBE =
      """
      name: events
      source: {topic: events}
      time: {column: ts, format: epoch_millis, grain: hour}
      columns:
        lane: varchar
        n: integer
        country: varchar
        user_id: varchar
        item: varchar
        amount: decimal(12,2)
        session_id: varchar
      dimensions: [lane, country, session_id]
      measures:
        - sum(amount)
        - max(n)
        - count_distinct(user_id)
        - top_n(item, sum(amount), 20)
      compaction: {merge_count: 6}
      """;

  /** One statement, so that all its parts see one version of the cube. */
  static final String QUERY =
      """
      SELECT 'lane', lane, COUNT(*), SUM(amount), MAX(n) FROM events GROUP BY lane
      UNION ALL SELECT 'country', country, COUNT(*), SUM(amount), COUNT(DISTINCT user_id)
        FROM events GROUP BY country
      UNION ALL SELECT 'day', CAST(CAST(d AS date) AS text), events, total, 0
        FROM (SELECT DATE_TRUNC('day', ts) AS d, COUNT(*) AS events, SUM(amount) AS total
              FROM events GROUP BY 1) AS days
      UNION ALL SELECT 'all', '', COUNT(*), COALESCE(SUM(amount), 0), COUNT(DISTINCT user_id)
        FROM events
      UNION ALL SELECT 'top', item, 0, total, 0
        FROM (SELECT item, SUM(amount) AS total FROM events GROUP BY item
              ORDER BY total DESC, item LIMIT 10) AS best
      """;

  static final int COUNTRIES = 12;
  static final int ITEMS = 500;
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private final Map<String, List<Event>> lanes = new HashMap<>();
  private final Set<String> files = new HashSet<>();
  private final List<String> rejects = new ArrayList<>();
  private long tombstones;

  /** Called before the event can reach the cube. */
  synchronized void add(Event event) {
    lanes.computeIfAbsent(event.lane(), lane -> new ArrayList<>()).add(event);
  }

  synchronized void addFile(List<Event> events) {
    events.forEach(this::add);
    files.add(events.get(0).lane());
  }

  synchronized void addReject(String record) {
    rejects.add(record);
  }

  synchronized void addTombstone() {
    tombstones++;
  }

  synchronized int size(String lane) {
    return lanes.getOrDefault(lane, List.of()).size();
  }

  synchronized Map<String, Integer> sizes() {
    return lanes.keySet().stream().collect(Collectors.toMap(lane -> lane, this::size));
  }

  /** By their names in a cube's status. */
  synchronized Map<String, Long> counters() {
    long accepted = lanes.values().stream().mapToLong(List::size).sum();
    return Map.of(
        "accepted",
        accepted,
        "rejected",
        (long) rejects.size(),
        "tombstones",
        tombstones,
        "filtered",
        0L,
        "past_retention",
        0L);
  }

  synchronized List<String> rejects() {
    return List.copyOf(rejects);
  }

  synchronized long sessions() {
    return lanes.values().stream().flatMap(List::stream).map(Event::session).distinct().count();
  }

  /** Fails unless the reply to {@link #QUERY} is possible. Gives the length of each prefix. */
  synchronized Map<String, Integer> check(JsonNode reply) {
    assertThat(reply.path("exact").asBoolean()).as("exact").isTrue();
    Map<String, Integer> prefixes = new HashMap<>();
    List<String> rows = new ArrayList<>();
    for (JsonNode row : reply.path("rows")) {
      if (row.get(0).asText().equals("lane")) {
        prefixes.put(row.get(1).asText(), row.get(2).asInt());
      }
      long cents = row.get(3).decimalValue().movePointRight(2).longValueExact();
      rows.add(
          row(
              row.get(0).asText(),
              row.get(1).asText(),
              row.get(2).asLong(),
              cents,
              row.get(4).asLong()));
    }
    prefixes.forEach(
        (lane, length) ->
            assertThat(length)
                .as("the events of lane %s, of which %s were sent", lane, size(lane))
                .isBetween(files.contains(lane) ? size(lane) : 1, size(lane)));
    assertThat(rows).containsExactlyInAnyOrderElementsOf(answer(prefixes));
    return prefixes;
  }

  private static final class Totals {
    long count;
    long cents;
    final BitSet users = new BitSet();

    void add(Event event) {
      count++;
      cents += event.cents();
    }

    void addWithUser(Event event) {
      add(event);
      users.set(event.user());
    }

    String row(String kind, String key) {
      return Oracle.row(kind, key, count, cents, users.cardinality());
    }
  }

  private List<String> answer(Map<String, Integer> prefixes) {
    List<String> rows = new ArrayList<>();
    Totals all = new Totals();
    Map<Integer, Totals> countries = new HashMap<>();
    Map<Long, Totals> days = new HashMap<>();
    Map<Integer, Totals> items = new HashMap<>();
    prefixes.forEach(
        (lane, length) -> {
          Totals own = new Totals();
          for (Event event : lanes.get(lane).subList(0, length)) {
            own.add(event);
            all.addWithUser(event);
            countries.computeIfAbsent(event.country(), key -> new Totals()).addWithUser(event);
            days.computeIfAbsent(event.millis() / DAY_MILLIS, key -> new Totals()).add(event);
            items.computeIfAbsent(event.item(), key -> new Totals()).add(event);
          }
          rows.add(row("lane", lane, length, own.cents, length));
        });
    rows.add(all.row("all", ""));
    countries.forEach((country, totals) -> rows.add(totals.row("country", "c" + country)));
    days.forEach(
        (day, totals) -> rows.add(totals.row("day", LocalDate.ofEpochDay(day).toString())));
    items.keySet().stream()
        .sorted(
            Comparator.<Integer>comparingLong(item -> -items.get(item).cents)
                .thenComparing(item -> "i" + item))
        .limit(10)
        .forEach(item -> rows.add(row("top", "i" + item, 0, items.get(item).cents, 0)));
    return rows;
  }

  private static String row(String kind, String key, long count, long cents, long last) {
    return kind + " " + key + ": " + count + ", " + cents + ", " + last;
  }
}
