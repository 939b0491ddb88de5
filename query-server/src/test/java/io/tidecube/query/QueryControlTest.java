package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidecube.access.Identity;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryControlTest {
  /** Runs for minutes, in little memory. */
  private static final String ENDLESS =
      "SELECT (SELECT COUNT(*) FROM taps), (SELECT SUM((SELECT COUNT(*) FROM generate_series(a, a + 9000))) FROM generate_series(%d, 90000) a)";

  private static final Identity ANN = new Identity("ann", false, null);

  @TempDir Path folder;
  private final ExecutorService clients = Executors.newCachedThreadPool();
  private TestStore store;

  private void open(Duration time, long groupBytes, int rows) {
    store =
        new TestStore(
            folder,
            "{name: taps, source: {topic: taps}, time: {column: ts, grain: second}, columns: {n: bigint}, dimensions: [n]}",
            new QueryLimits(time, groupBytes, rows, 1 << 24, Duration.ofMinutes(1), 1));
    store.cube.commit(
        LongStream.range(0, 2000)
            .mapToObj(n -> new Object[] {Instant.parse("2025-01-01T00:00:00Z"), n})
            .toList());
  }

  @AfterEach
  void close() {
    store.close();
    clients.shutdown();
  }

  @Test
  void heavyQueriesQueueWhileLightOnesPassAndAllCanBeKilled() {
    open(Duration.ofMinutes(1), 1 << 24, 100_000);
    List<Future<QueryResult>> heavy =
        IntStream.range(0, 5)
            .mapToObj(n -> start(ENDLESS.formatted(n), new Cancellation()))
            .toList();
    await()
        .untilAsserted(
            () ->
                assertThat(store.service.running(ANN))
                    .hasSize(5)
                    .filteredOn(RunningQuery::waiting)
                    .hasSize(3));
    assertThat(store.rows("SELECT COUNT(*) FROM taps")).isEqualTo("[[2000]]");

    Identity other = new Identity("bo", false, null);
    long first = store.service.running(ANN).get(0).id();
    assertThat(store.service.running(other)).isEmpty();
    assertThatThrownBy(() -> store.service.kill(first, other)).hasMessageContaining("not running");
    store
        .service
        .running(Identity.LOCAL)
        .forEach(query -> store.service.kill(query.id(), Identity.LOCAL));
    heavy.forEach(query -> assertThatThrownBy(query::get).hasMessageContaining("killed by local"));
    assertThat(store.service.running(Identity.LOCAL)).isEmpty();
  }

  @Test
  void anEqualQueryWaitsForTheFirstAndTakesOverIfItIsCancelled() {
    open(Duration.ofMinutes(1), 1 << 24, 100_000);
    Cancellation first = new Cancellation();
    Future<QueryResult> leader = start(ENDLESS.formatted(1), first);
    await()
        .untilAsserted(
            () ->
                assertThat(store.service.running(ANN))
                    .extracting(RunningQuery::waiting)
                    .containsExactly(false));
    Future<QueryResult> follower = start(ENDLESS.formatted(1), new Cancellation());
    await()
        .during(Duration.ofMillis(300))
        .untilAsserted(
            () ->
                assertThat(store.service.running(ANN))
                    .extracting(RunningQuery::waiting)
                    .containsExactly(false, true));

    first.cancel("The client has gone.");
    assertThatThrownBy(leader::get).hasMessageContaining("has gone");
    await()
        .untilAsserted(
            () ->
                assertThat(store.service.running(ANN))
                    .extracting(RunningQuery::waiting)
                    .containsExactly(false));
    assertThat(follower).isNotDone();
  }

  @Test
  void theTimeLimitIsAnError() {
    open(Duration.ofMillis(50), 1 << 24, 100_000);
    assertThatThrownBy(() -> store.query(ENDLESS.formatted(1)))
        .hasMessageContaining("time limit of 0.05 s");
  }

  @Test
  void theMemoryLimitIsAnError() {
    open(Duration.ofMinutes(1), 20_000, 100_000);
    assertThatThrownBy(() -> store.query("SELECT DISTINCT n FROM taps"))
        .hasMessageContaining("of memory");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT DISTINCT n FROM taps",
        "SELECT 1 FROM taps",
        "SELECT * FROM generate_series(1, 2000)"
      })
  void theRowLimitIsAnErrorAndNeverACut(String sql) {
    open(Duration.ofMinutes(1), 1 << 24, 1999);
    assertThatThrownBy(() -> store.query(sql)).hasMessageContaining("more than 1999");
  }

  private Future<QueryResult> start(String sql, Cancellation cancellation) {
    return clients.submit(
        () ->
            store.service.execute(new QueryRequest(sql, null, true, List.of(), ANN), cancellation));
  }
}
