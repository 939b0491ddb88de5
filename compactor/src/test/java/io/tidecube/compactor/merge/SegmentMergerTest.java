package io.tidecube.compactor.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.files.LocalFileStore;
import io.tidecube.measure.Measure;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Level;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import io.tidecube.testing.DuckDb;
import io.tidecube.testing.TestEvents;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB reads the files, so the totals are checked without our reader. */
class SegmentMergerTest {
  private static final ZoneId ZONE = ZoneId.of("Europe/Berlin");
  private static final Cube CUBE =
      CubeFile.parse(
          """
          name: sales
          source: {topic: sales}
          time: {column: ts, grain: minute, zone: Europe/Berlin}
          columns: {shop: integer, kind: varchar, item: varchar, cents: bigint}
          dimensions: [shop, kind]
          measures:
            - sum(cents)
            - count_distinct(item)
            - top_n(item, sum(cents), 3)
          """,
          null);
  private static final Measure CENTS = Measure.of(Measure.Kind.SUM, CUBE.columns().get(3));
  private static final Cuboid BY_DAY =
      new Cuboid(TimeLevel.DAY, CUBE.dimensions(), List.of(Measure.COUNT_ALL, CENTS));
  private static final Cuboid BY_MONTH = new Cuboid(TimeLevel.MONTH, List.of(), List.of(CENTS));
  private static final Cuboid LEADERS =
      new Cuboid(TimeLevel.MONTH, List.of(), List.of(CUBE.topNs().get(0).counter()));
  private static final List<Cuboid> PLAN = List.of(BY_MONTH, LEADERS, BY_DAY);

  @TempDir Path folder;
  private final Random random = new Random(1);
  private final TestEvents events = new TestEvents(CUBE);
  private final List<Object[]> rows = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(longs = {1, 1 << 30})
  void splitsEventsAmongPeriodsWithAnyMemory(long memoryBytes) throws SQLException {
    List<Segment> inputs =
        List.of(
            live("2024-03-20", 20, 20_000),
            live("2024-03-29", 5, 20_000),
            live("2023-12-01", 200, 300));
    List<Segment> weeks =
        merger(memoryBytes).merge(inputs, day -> Period.of(Level.WEEK, day, ZONE), PLAN);
    for (Segment week : weeks) {
      Period period = Period.of(Level.WEEK, week.minTime(), ZONE);
      List<Object[]> own =
          rows.stream()
              .filter(row -> period.contains(ColumnType.micros((Instant) row[0])))
              .toList();
      assertThat(week.events()).isEqualTo(own.size());
      assertThat(ColumnType.instant(week.maxTime()))
          .isEqualTo(
              own.stream().map(row -> (Instant) row[0]).max(Instant::compareTo).orElseThrow());
      assertTotals(week, own);
    }
    assertThat(weeks.stream().mapToLong(Segment::events).sum()).isEqualTo(rows.size());

    Segment year =
        merger(memoryBytes).merge(weeks, day -> Period.of(Level.LIVE, day, ZONE), PLAN).get(0);
    assertTotals(year, rows);
    assertThat(year.parts().stream().map(Part::cuboid)).containsAll(PLAN);
    if (memoryBytes > 1) {
      assertThat(year.cheapest(BY_MONTH).orElseThrow().rows()).isEqualTo(7);
    }
  }

  @Test
  void rowGroupsThatOverlapNothingAreCopiedAndALoneSegmentKeepsItsFiles() throws SQLException {
    List<Segment> days = List.of(live("2024-03-04", 1, 50_000), live("2024-03-06", 1, 50_000));
    Segment week =
        merger(1 << 30).merge(days, day -> Period.of(Level.WEEK, day, ZONE), List.of()).get(0);
    assertThat(week.base().measureBytes().get(0))
        .isEqualTo(days.stream().mapToLong(day -> day.base().measureBytes().get(0)).sum());
    assertThat(new PartReader(sink().files(), 0).rowGroups(week.base())).hasSize(2);
    assertTotals(week, rows);

    Segment month =
        merger(1 << 30)
            .merge(List.of(week), day -> Period.of(Level.MONTH, day, ZONE), List.of())
            .get(0);
    assertThat(month.level()).isEqualTo(Level.MONTH);
    assertThat(month.parts()).isEqualTo(week.parts());
  }

  @Test
  void aNewPlanBuildsFromTheSmallestParentAndDropsTheRest() {
    Segment planned = merger(1 << 30).withCuboids(live("2024-03-04", 3, 10_000), List.of(BY_DAY));
    assertThat(SegmentMerger.conforms(planned, List.of(BY_DAY))).isTrue();
    assertThat(SegmentMerger.conforms(planned, List.of(BY_MONTH))).isFalse();

    AtomicLong read = new AtomicLong();
    Segment replanned =
        new SegmentMerger(CUBE, sink(), 1 << 30, read::addAndGet)
            .withCuboids(planned, List.of(BY_MONTH));
    assertThat(read).hasValue(planned.cheapest(BY_DAY).orElseThrow().rows());
    assertThat(replanned.parts().stream().map(Part::cuboid))
        .containsAll(CUBE.roots())
        .contains(BY_MONTH)
        .doesNotContain(BY_DAY);
  }

  private Segment live(String firstDay, int days, int count) {
    Instant start = LocalDate.parse(firstDay).atStartOfDay(ZONE).toInstant();
    List<Object[]> added =
        Stream.generate(
                () ->
                    new Object[] {
                      start.plusSeconds(60L * random.nextInt(days * 1440)),
                      (long) random.nextInt(100),
                      "k" + random.nextInt(3),
                      "i" + random.nextInt(500),
                      (long) random.nextInt(1000)
                    })
            .limit(count)
            .toList();
    rows.addAll(added);
    return events.segment(sink(), added);
  }

  private void assertTotals(Segment segment, List<Object[]> expected) throws SQLException {
    try (Connection duckDb = DuckDb.connect();
        Statement statement = duckDb.createStatement()) {
      for (Part part :
          segment.parts().stream()
              .filter(each -> each.cuboid().measures().contains(CENTS))
              .toList()) {
        try (ResultSet total =
            statement.executeQuery(
                "SELECT SUM(\"sum(cents)\"), COUNT(*) FROM read_parquet('"
                    + folder.resolve(part.file().path())
                    + "')")) {
          assertThat(total.next()).isTrue();
          assertThat(total.getLong(1))
              .isEqualTo(expected.stream().mapToLong(row -> (Long) row[4]).sum());
          assertThat(total.getLong(2)).isEqualTo(part.rows());
        }
      }
    }
  }

  private FileSink sink() {
    return new FileSink(new LocalFileStore(folder), "test/");
  }

  private SegmentMerger merger(long memoryBytes) {
    return new SegmentMerger(CUBE, sink(), memoryBytes, Progress.IGNORED, 2);
  }
}
