package io.tidecube.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import io.tidecube.files.LocalFileStore;
import io.tidecube.testing.Relay;
import io.tidecube.testing.TestCube;
import io.tidecube.testing.TestPostgres;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a database server can do to a catalog. Each {@link Catalog} stands for a process. */
class PostgresCatalogTest {
  private static final String FILE =
      "{name: t, source: {topic: t}, time: {column: ts, grain: hour}, columns: {u: varchar}, dimensions: [u]}";
  private static final List<Object[]> ONE_ROW =
      List.<Object[]>of(new Object[] {Instant.parse("2024-01-02T10:00:00Z"), "ann"});

  @TempDir Path folder;
  private final CatalogAddress.Postgres address = TestPostgres.newCatalog();
  private final List<Catalog> opened = Collections.synchronizedList(new ArrayList<>());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Relay relay;

  @BeforeEach
  void startRelay() throws IOException {
    relay = new Relay(TestPostgres.server().getPort());
  }

  @AfterEach
  void close() throws IOException {
    relay.close();
    threads.shutdownNow();
    opened.forEach(Catalog::close);
  }

  private Catalog open(CatalogAddress at, Clock clock) {
    Catalog catalog = new Catalog(at::connect, new LocalFileStore(folder), clock);
    opened.add(catalog);
    return catalog;
  }

  private Catalog direct() {
    return open(address, null);
  }

  private CatalogAddress relayed(String parameters) {
    String url = address.url().replaceFirst(":\\d+/", ":" + relay.port() + "/");
    return new CatalogAddress.Postgres(url + parameters, address.user(), null);
  }

  private <T> List<T> atOnce(int count, Callable<T> work) throws Exception {
    CyclicBarrier start = new CyclicBarrier(count);
    Callable<T> task =
        () -> {
          start.await();
          return work.call();
        };
    List<T> results = new ArrayList<>();
    for (Future<T> result : threads.invokeAll(Collections.nCopies(count, task))) {
      results.add(result.get());
    }
    return results;
  }

  private void execute(String sql) throws SQLException {
    try (Connection connection = address.connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void assertUnavailable(Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            TidecubeException.class,
            failure -> assertThat(failure.code()).isEqualTo(ErrorCode.UNAVAILABLE))
        .hasMessageStartingWith("The catalog failed");
  }

  @Test
  void processesThatStartTogetherCreateOneStore() throws Exception {
    assertThat(Set.copyOf(atOnce(6, () -> direct().storeId()))).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"read\\ committed", "serializable"})
  void ofProcessesThatCommitTheSameOffsetsOneWins(String defaultIsolation) throws Exception {
    CatalogAddress strict =
        new CatalogAddress.Postgres(
            address.url()
                + "&options="
                + URLEncoder.encode("-c default_transaction_isolation=" + defaultIsolation, UTF_8),
            address.user(),
            null);
    TestCube cube = new TestCube(direct(), FILE);
    cube.commit(ONE_ROW);
    List<Catalog> rivals = Stream.generate(() -> open(strict, null)).limit(4).toList();
    for (int round = 2; round < 12; round++) {
      List<StreamCommit> commits = Stream.generate(() -> cube.prepare(ONE_ROW)).limit(4).toList();
      AtomicInteger next = new AtomicInteger();
      List<Boolean> won =
          atOnce(
              4,
              () -> {
                int rival = next.getAndIncrement();
                try {
                  rivals.get(rival).commits().commit(cube.writer(), commits.get(rival));
                  return true;
                } catch (RestartFromCatalogException lost) {
                  return false;
                }
              });
      assertThat(won).containsOnlyOnce(true);
      for (Catalog rival : rivals) {
        assertThat(rival.snapshot("t").counts().accepted()).isEqualTo(round);
        assertThat(rival.snapshot("t").segments()).hasSize(round);
      }
    }
  }

  @Test
  void aLostReplyLeavesTheOutcomeUnknownAndIsNotTriedAgain() {
    TestCube cube = new TestCube(open(relayed(""), null), FILE);
    relay.on("COMMIT\0", Relay.Fault.LOSE_REPLY);
    assertThatThrownBy(() -> cube.commit(ONE_ROW))
        .isInstanceOf(CommitOutcomeUnknownException.class);
    assertThat(cube.snapshot().counts().accepted()).isEqualTo(1);
  }

  /** The server times the first out. The second, part of the way through a statement, it cannot. */
  @ParameterizedTest
  @ValueSource(strings = {"COMMIT\0", "half sent"})
  void aWriterThatStallsLosesItsTransactionToTheOthers(String stallAt) throws Exception {
    Catalog healthy = direct();
    Catalog stalling = open(relayed(""), null);
    TestCube cube = new TestCube(healthy, FILE);
    relay.on(stallAt, Relay.Fault.STALL);
    Future<?> stalled = threads.submit(() -> stalling.cubes().fail(cube.writer(), "half sent"));
    await().atMost(Duration.ofMinutes(1)).until(relay::sprung);
    assertThat(healthy.snapshot("t").state().mode()).isEqualTo(CubeState.Mode.RUNNING);
    cube.commit(ONE_ROW);
    assertThatThrownBy(stalled::get).hasCauseInstanceOf(TidecubeException.class);
    assertThat(stalling.snapshot("t").counts().accepted()).isEqualTo(1);
    assertThat(stalling.snapshot("t").state().mode()).isEqualTo(CubeState.Mode.RUNNING);
  }

  @Test
  void recoversFromAnOutageAndDoesNotNoticeARestartWhileIdle() throws Exception {
    Catalog catalog = open(relayed(""), null);
    TestCube cube = new TestCube(catalog, FILE);
    atOnce(20, catalog::snapshots);
    assertThat(relay.connections()).as("the first, and a pool").isLessThanOrEqualTo(9);
    relay.cut();
    relay.mend();
    catalog.leases().take();
    atOnce(20, catalog::snapshots);

    relay.cut();
    assertUnavailable(catalog::snapshots);
    assertUnavailable(catalog.leases()::take);
    relay.mend();
    cube.commit(ONE_ROW);
    assertThat(cube.snapshot().counts().accepted()).isEqualTo(1);
  }

  @Test
  void callersQueuedForASilentServerFailTogether() throws Exception {
    Catalog catalog = open(relayed("&socketTimeout=2"), null);
    catalog.snapshots();
    relay.silence();
    int before = relay.connections();
    atOnce(
        30,
        () -> {
          assertUnavailable(catalog.leases()::take);
          return true;
        });
    assertThat(relay.connections()).isEqualTo(before);
    relay.mend();
    assertThat(catalog.leases().take()).isNotEmpty();
  }

  @Test
  void leasesEndByTheDatabasesClock() throws Exception {
    // A function of the schema's own stands in for a server whose clock is in 1970.
    execute(
        "CREATE FUNCTION clock_timestamp() RETURNS timestamptz LANGUAGE sql AS 'SELECT to_timestamp(5)'");
    Catalog catalog =
        Catalog.open(
            new StoreAddress(
                new CatalogAddress.Postgres(address.url() + ",pg_catalog", address.user(), null),
                new FilesAddress.Local(folder.toString())));
    opened.add(catalog);
    new TestCube(catalog, FILE);
    String lease = catalog.leases().take();
    catalog.leases().endExpired();
    Job job = catalog.jobs().submitUnder(lease, "t", Job.Request.OPTIMIZE);
    assertThat(job.createdAt()).isEqualTo(Instant.ofEpochSecond(5));
    assertThat(catalog.jobs().claim(lease)).as("the lease stands").isEmpty();
  }

  @Test
  void pointsToTheSettingsWhenTheLoginIsRefused() {
    assertThatThrownBy(() -> open(new CatalogAddress.Postgres(address.url(), "nobody", null), null))
        .hasMessageContainingAll("nobody", "Check its URL, user and password");
  }

  @Test
  void leavesAnotherProgramsTablesAlone() throws Exception {
    execute("CREATE TABLE users (name text)");
    assertThatThrownBy(this::direct).hasMessageContaining("tables of another program: users");
  }
}
