package io.tidecube.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.dictionary.GlobalDictionary;
import io.tidecube.dictionary.Shards;
import io.tidecube.segment.Clipping;
import io.tidecube.segment.Level;
import io.tidecube.segment.Segment;
import io.tidecube.testing.TestCube;
import io.tidecube.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Refreshes as jobs of different processes would run them: at once, and in any order. */
@ParameterizedClass
@EnumSource(TestDatabase.class)
class CutsTest {
  private static final Instant TEN = Instant.parse("2024-01-02T10:00:00Z");
  private static final Instant ELEVEN = TEN.plusSeconds(3600);
  private static final long FROM = ColumnType.micros(TEN);
  private static final long TO = ColumnType.micros(ELEVEN);
  private static final String FILE =
      "{name: t, source: {topic: t}, time: {column: ts, grain: hour}, columns: {u: varchar}, measures: [count_distinct(u)]}";

  @Parameter TestDatabase database;
  private Catalog catalog;
  private TestCube cube;

  @BeforeEach
  void open(@TempDir Path folder) {
    catalog = Catalog.open(database.newStore(folder));
    cube = new TestCube(catalog, FILE);
    commit();
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private void commit() {
    cube.commit(List.of(new Object[] {TEN, "ann"}, new Object[] {ELEVEN, "bo"}));
  }

  private Writer.Leased lease() {
    return new Writer.Leased(cube.snapshot().uuid(), catalog.leases().take());
  }

  private Writer.Leased queueRefresh() {
    Writer.Leased writer = lease();
    Job job =
        catalog
            .jobs()
            .submitUnder(
                writer.lease(), "t", new Job.Request(Job.Kind.REFRESH, Level.LIVE, FROM, TO));
    catalog.jobs().report(job.id(), writer.lease(), 0);
    return writer;
  }

  /** Writes what deleting the hour needs, and gives the step that publishes it. */
  private Runnable prepareDeletion(Writer.Leased writer) {
    CubeSnapshot now = cube.snapshot();
    List<Segment> inputs = catalog.cuts().of(writer).segmentsIn(now.segments(), FROM, TO);
    Clipping clipping = new Clipping(now.cube(), catalog.sink(writer), () -> {});
    List<Segment> rest =
        inputs.stream().flatMap(input -> clipping.outside(input, FROM, TO).stream()).toList();
    return () ->
        catalog
            .cuts()
            .publish(
                writer,
                new Cuts.Replacement(
                    Ledger.Kind.REPLACE,
                    FROM,
                    TO,
                    now.definitionVersion(),
                    inputs,
                    rest,
                    List.of(),
                    List.of(),
                    List.of(),
                    null),
                "{}");
  }

  private void compact(Segment segment) {
    catalog
        .segments()
        .replace(lease(), List.of(segment), List.of(segment.withParts(segment.parts())));
  }

  private void assertEvents(long events) {
    assertThat(Segment.eventsOf(cube.snapshot().segments())).isEqualTo(events);
    assertThat(catalog.ledger().of(cube.snapshot().uuid()).events()).isEqualTo(events);
  }

  @Test
  void replacesOnlyWhatIsBelowTheCutAndKeepsCompactionAboveIt() {
    Segment old = cube.snapshot().segments().get(0);
    Writer.Leased refresh = queueRefresh();
    commit();
    assertThatThrownBy(() -> compact(old)).isInstanceOf(InputsAlreadyReplacedException.class);
    cube.snapshot().segments().stream()
        .filter(segment -> !segment.equals(old))
        .forEach(this::compact);
    prepareDeletion(refresh).run();
    assertEvents(3);
    assertThat(catalog.jobs().list()).extracting(Job::state).containsExactly(Job.State.SUCCEEDED);
    cube.snapshot().segments().forEach(this::compact);
  }

  @ParameterizedTest
  @ValueSource(strings = {"cancel", "crash", "apply"})
  void anEndedJobChangesNothingAndLeavesNoCut(String end) {
    Writer.Leased refresh = queueRefresh();
    Runnable publish = prepareDeletion(refresh);
    switch (end) {
      case "cancel" -> catalog.jobs().cancel(catalog.jobs().list().get(0).id());
      case "crash" -> catalog.leases().end(refresh.lease());
      default -> cube.change(FILE.replace("columns:", "retention: 36500d, columns:"));
    }
    assertThatThrownBy(publish::run).isInstanceOf(StopWritingException.class);
    cube.snapshot().segments().forEach(this::compact);
    assertEvents(2);
  }

  @Test
  void aRefreshThatIsOvertakenFails() {
    Writer.Leased first = queueRefresh();
    Runnable stale = prepareDeletion(first);
    commit();
    prepareDeletion(queueRefresh()).run();
    assertThatThrownBy(stale::run).hasMessageContaining("Another job changed the range");
    assertThatThrownBy(prepareDeletion(first)::run)
        .hasMessageContaining("Another job changed the range");
    assertEvents(2);
  }

  @Test
  void aChangeDropsTheDictionaryThatItNoLongerUses() {
    Field user = cube.cube().columns().get(0);
    GlobalDictionary dictionary = new GlobalDictionary(catalog, cube.writer(), user, Shards.ALL);
    dictionary.lookUp(Column.of(ColumnType.VARCHAR, List.of("ann")));
    dictionary.commit();
    assertThat(catalog.dictionaries().files(cube.snapshot().uuid(), user.id())).hasSize(1);
    cube.change(FILE.replace("count_distinct(u)", ""));
    assertThat(catalog.dictionaries().files(cube.snapshot().uuid(), user.id())).isEmpty();
    assertThat(cube.snapshot().bytes()).isEqualTo(cube.snapshot().segments().get(0).bytes());
  }

  @Test
  void aCubeThatStartsAfreshKeepsItsReadersAndItsPause() {
    catalog.users().add("ops", true, "verifier");
    catalog.users().add("ann", false, "verifier");
    catalog.users().grant("ann", "t");
    catalog.cubes().pause("t");
    String daily = FILE.replace("hour", "day");
    assertThat(catalog.cubes().preview(daily).outcome()).isEqualTo(Cubes.Outcome.RESTARTED);
    assertEvents(2);
    Cubes.Applied fresh = catalog.cubes().apply(daily, true);
    assertThat(catalog.snapshot("t").segments()).isEmpty();
    assertThat(catalog.snapshot("t").state().mode()).isEqualTo(CubeState.Mode.PAUSED);
    assertThat(catalog.users().find("ann").orElseThrow().cubeUuids()).containsExactly(fresh.uuid());
  }
}
