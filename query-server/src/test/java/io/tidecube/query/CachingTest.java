package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.access.Identity;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CachingTest {
  private final Instant start =
      Instant.now().truncatedTo(ChronoUnit.HOURS).minus(Duration.ofDays(3));

  @TempDir Path folder;
  private TestStore store;

  @BeforeEach
  void open() {
    store =
        new TestStore(
            folder,
            """
            name: visits
            source: {topic: visits}
            time: {column: ts, grain: second}
            columns: {page: varchar, visitor: bigint}
            dimensions: [page]
            measures: [count_distinct(visitor)]
            """);
    add(3000, "today");
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aResultIsReusedUntilItsCubeChanges() {
    String sql = "SELECT COUNT(*) FROM visits";
    assertThat(cached(sql).stats().cached()).isFalse();
    assertThat(cached(sql).stats().cached()).isTrue();
    assertThat(store.query(sql).stats().cached()).isFalse();
    assertThat(store.query(sql).stats().rowsScanned()).isEqualTo(3000);
    add(1, "a");
    assertThat(cached(sql).rows().get(0)).containsExactly(3001L);
  }

  @Test
  void aCachedResultStillWarnsOfAFailureThatBeganSince() {
    String sql = "SELECT COUNT(*) FROM visits";
    assertThat(cached(sql).warnings()).isEmpty();
    store.service.warnOfFailures(cube -> Optional.of("The disk is full."));
    assertThat(cached(sql).warnings())
        .singleElement()
        .asString()
        .contains("has failed", "disk is full");
  }

  @Test
  void aSlidingPanelReadsOnlyWhatIsNew() {
    String sql =
        "SELECT upper(page), COUNT(DISTINCT visitor) FROM visits WHERE ts > now() - interval '7 days' GROUP BY 1 ORDER BY 1";
    assertThat(cached(sql).stats().rowsScanned()).isEqualTo(3000);
    add(5, "a");
    QueryResult refreshed = cached(sql);
    assertThat(refreshed.stats().rowsScanned()).isEqualTo(5);
    assertThat(Arrays.deepToString(refreshed.rows().toArray()))
        .isEqualTo("[[A, 5], [TODAY, 3000]]");
    assertThat(cached(sql).stats().cached()).isFalse();
  }

  @Test
  void whatReadsTheClockWhileScanningIsNotKept() {
    String sql = "SELECT page::date, COUNT(*) FROM visits GROUP BY 1";
    cached(sql);
    assertThat(cached(sql).stats().rowsScanned()).isEqualTo(3000);
  }

  @Test
  void parametersZonesAndGrantsAreNeverMixedUp() {
    String sql = "SELECT COUNT(*), MIN(ts)::text FROM visits WHERE page = $1";
    BiFunction<String, String, Object[]> ask =
        (page, zone) ->
            store
                .service
                .execute(
                    new QueryRequest(sql, ZoneId.of(zone), true, List.of(page), Identity.LOCAL))
                .rows()
                .get(0);
    assertThat(ask.apply("today", "UTC")[0]).isEqualTo(3000L);
    assertThat(ask.apply("other", "UTC")[0]).isEqualTo(0L);
    assertThat((String) ask.apply("today", "Asia/Tokyo")[1]).endsWith("+09");
    Identity stranger = new Identity("stranger", false, Set.of("another"));
    assertThatThrownBy(
            () ->
                store.service.execute(
                    new QueryRequest(sql, ZoneId.of("UTC"), true, List.of("today"), stranger)))
        .isInstanceOfSatisfying(
            TidecubeException.class,
            refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.UNKNOWN_TABLE));
  }

  private QueryResult cached(String sql) {
    return store.service.execute(TestStore.request(sql, null, true));
  }

  private void add(int events, String page) {
    store.cube.commit(
        LongStream.range(0, events)
            .mapToObj(n -> new Object[] {start.plusSeconds(n), page, n})
            .toList());
  }
}
