package io.tidecube.query;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.testing.RandomValues;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/**
 * A seeded cube and its events. Its columns are the dimensions d0 (text), d1 (integer), d2 and d3;
 * the numbers m0 and m1; u, which is counted; and item, the key of its top-Ns.
 */
final class RandomCube {
  static final List<String> ZONES =
      List.of("UTC", "Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Sydney");
  private static final List<TimeLevel> GRAINS =
      List.of(
          TimeLevel.HOUR, TimeLevel.MINUTE, TimeLevel.DAY, TimeLevel.SECOND, TimeLevel.MILLISECOND);
  private static final List<ColumnType> NUMBERS =
      RandomValues.TYPES.stream().filter(ColumnType::numeric).toList();

  /** A month ends here, and Berlin's clocks change. */
  private static final Instant BUSY_FROM = Instant.parse("2024-03-30T00:00:00Z");

  final Cube cube;
  private final Random random;

  RandomCube(int seed) {
    random = new Random(seed * 7919L);
    cube =
        CubeFile.parse(
            """
            name: events
            source: {topic: events}
            time: {column: ts, grain: %s, zone: %s}
            columns: {d0: varchar, d1: integer, d2: '%s', d3: '%s', m0: '%s', m1: '%s', u: '%s', item: '%s'}
            dimensions: [d0, d1, d2, d3]
            keep_raw: %s
            measures:
              - sum(m0)
              - sum(m1)
              - min(m0)
              - max(m1)
              - count(u)
              - count_distinct(u)
              - approx_count_distinct(item)
              - percentile(m1)
              - top_n(item, sum(m0), 5, 20)
              - top_n((item, d1), count(*), 5)
            """
                .formatted(
                    GRAINS.get(seed % GRAINS.size()),
                    pick(ZONES),
                    pick(RandomValues.TYPES),
                    pick(RandomValues.TYPES),
                    NUMBERS.get(seed % NUMBERS.size()),
                    pick(NUMBERS),
                    pick(RandomValues.TYPES),
                    pick(List.of(ColumnType.VARCHAR, ColumnType.BIGINT, ColumnType.DATE)),
                    seed % 2 == 0 ? "none" : "forever"),
            null);
  }

  /**
   * Most events fall in three days, so that segments of every level are large enough for cuboids.
   */
  static Instant time(Random random) {
    long days = random.nextInt(4) == 0 ? random.nextInt(100) - 60 : random.nextInt(3);
    return BUSY_FROM.plus(Duration.ofDays(days)).plusNanos(random.nextLong(86_400_000_000L) * 1000);
  }

  List<Object[]> events(int count) {
    int[] distinct = {7, 6, 9, 3, 7 + random.nextInt(2) * 200, 40, 6000, 400};
    List<Object[]> events = new ArrayList<>();
    for (int event = 0; event < count; event++) {
      Object[] row = new Object[distinct.length + 1];
      row[0] = time(random);
      for (int column = 0; column < distinct.length; column++) {
        int skewed = (int) (Math.pow(random.nextDouble(), 4) * distinct[column]);
        row[column + 1] =
            random.nextInt(12) == 0
                ? null
                : RandomValues.nth(cube.columns().get(column).type(), skewed);
      }
      events.add(row);
    }
    return events;
  }

  /** Any cuboids that the roots cover, useful or not. */
  List<Cuboid> plan() {
    Set<Cuboid> plan = new LinkedHashSet<>();
    for (int i = 0; i < 8; i++) {
      TimeLevel level =
          Collections.max(
              List.of(
                  cube.time().grain(),
                  pick(List.of(TimeLevel.HOUR, TimeLevel.DAY, TimeLevel.MONTH))));
      Cuboid root = i < 5 ? cube.roots().get(0) : pick(cube.rollups());
      plan.add(
          i < 7
              ? new Cuboid(level, some(root.keys(), 0.7), some(root.measures(), 0.9))
              : new Cuboid(
                  level, some(cube.dimensions(), 0.5), List.of(pick(cube.topNs()).counter())));
    }
    cube.topNs()
        .forEach(
            top ->
                plan.add(
                    new Cuboid(
                        Collections.max(List.of(cube.time().grain(), TimeLevel.DAY)),
                        cube.dimensions().subList(0, 1),
                        List.of(top.counter()))));
    return List.copyOf(plan);
  }

  private <T> List<T> some(List<T> items, double chance) {
    return items.stream().filter(item -> random.nextDouble() < chance).toList();
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
