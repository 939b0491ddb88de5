package io.tidecube.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Pin;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.Writer;
import io.tidecube.client.ApiClient;
import io.tidecube.column.Selection;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.cuboid.Rollup;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.StoredFile;
import io.tidecube.query.QueryService;
import io.tidecube.segment.Clipping;
import io.tidecube.segment.FileSink;
import io.tidecube.segment.Level;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.PartWriter;
import io.tidecube.segment.Period;
import io.tidecube.segment.RowGroup;
import io.tidecube.segment.Segment;
import io.tidecube.server.Server;
import io.tidecube.testing.SampleStore;
import io.tidecube.testing.TestClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Damages a store in every way, and checks that it is found and that no answer is wrong. */
class DamageTest {
  private static final int ROUNDS = Integer.getInteger("damage.rounds", 60);

  @TempDir Path folder;
  private Catalog catalog;
  private Map<String, List<String>> right;

  @BeforeEach
  void open() throws IOException {
    catalog = Catalog.open(StoreAddress.local(SampleStore.copyTo(folder.resolve("store"))));
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  @Test
  void aWholeStoreHasEverythingAndNoFinding() throws Exception {
    List<Segment> segments = cube().segments();
    List<Part> parts = segments.stream().flatMap(segment -> segment.parts().stream()).toList();
    assertThat(segments.stream().map(Segment::level)).containsOnly(Level.values());
    assertThat(parts.stream().map(Part::role)).containsOnly(Part.Role.values());
    assertThat(parts).anyMatch(part -> part.layout() != null);
    assertThat(parts.stream().flatMap(part -> part.cuboid().measures().stream()).map(Measure::kind))
        .containsOnly(Measure.Kind.values());
    assertThat(SampleStore.answers(catalog, SampleStore.QUERIES))
        .containsAllEntriesOf(SampleStore.oracle(folder));

    Report report = new Verifier(catalog).verify(null, false);
    assertThat(report.findings()).isEmpty();
    assertThat(report.tables().stream().mapToInt(Report.Table::files).sum())
        .isEqualTo(catalog.inventory().listed().size());
  }

  @Test
  void anyDamageIsFoundAndFailsQueriesByName() throws IOException {
    right = SampleStore.answers(catalog, SampleStore.QUERIES);
    List<StoredFile> files = catalog.inventory().files();
    int refusals = 0;
    try (QueryService warm = new QueryService(catalog, new SimpleMeterRegistry())) {
      for (int round = 0; round < ROUNDS; round++) {
        Random random = new Random(round * 7919L);
        StoredFile file = files.get(round % files.size());
        byte[] whole = Files.readAllBytes(pathOf(file));
        damage(file, whole, files.get((round + 1) % files.size()), random);

        assertThat(new Verifier(catalog).verify(null, true).findings())
            .as("round %s", round)
            .extracting(Report.Finding::file)
            .containsExactly(file.path());
        try (Catalog fresh =
                new Catalog(
                    StoreAddress.local(folder.resolve("store")).catalog()::connect,
                    catalog.files(),
                    catalog.clock());
            QueryService cold = new QueryService(fresh, new SimpleMeterRegistry())) {
          refusals += refusals(cold, file);
        }
        // This one's caches outlive the file, or hold just its footer.
        refusals(warm, file);
        Files.write(pathOf(file), whole);
      }
    }
    assertThat(refusals).isGreaterThan(ROUNDS / 2);
  }

  private void damage(StoredFile file, byte[] whole, StoredFile other, Random random)
      throws IOException {
    switch (random.nextInt(8)) {
      case 0 -> Files.delete(pathOf(file));
      case 1 -> Files.write(pathOf(file), Arrays.copyOf(whole, random.nextInt(whole.length)));
      case 2 ->
          Files.write(pathOf(file), Arrays.copyOf(Files.readAllBytes(pathOf(other)), whole.length));
      default -> {
        byte[] flipped = whole.clone();
        int at = random.nextInt(whole.length);
        flipped[at] = (byte) (flipped[at] ^ (1 + random.nextInt(255)));
        Files.write(pathOf(file), flipped);
      }
    }
  }

  private int refusals(QueryService service, StoredFile damaged) {
    int refused = 0;
    for (String sql : SampleStore.QUERIES) {
      try {
        assertThat(SampleStore.answer(service, sql)).as(sql).isEqualTo(right.get(sql));
      } catch (TidecubeException failure) {
        assertThat(failure).hasMessageContaining(damaged.path());
        assertThat(failure.code()).isEqualTo(ErrorCode.CORRUPT_DATA);
        refused++;
      }
    }
    return refused;
  }

  @Test
  void mergingAndClippingRefuseADamagedInput() throws IOException {
    CubeSnapshot cube = cube();
    List<Segment> inputs = cube.segments().subList(1, cube.segments().size());
    FileSink sink = catalog.sink(new Writer.Leased(cube.uuid(), catalog.leases().take()));
    Random random = new Random(3);
    for (Segment segment : inputs) {
      for (Part root : segment.roots()) {
        StoredFile file = root.file();
        byte[] whole = Files.readAllBytes(pathOf(file));
        byte[] flipped = whole.clone();
        int at = 4 + random.nextInt(whole.length - 12);
        flipped[at] = (byte) ~flipped[at];
        Files.write(pathOf(file), flipped);
        assertThatThrownBy(
                () ->
                    new SegmentMerger(cube.cube(), sink, 1 << 24, Progress.IGNORED)
                        .merge(
                            inputs, day -> Period.of(Level.YEAR, day, ZoneOffset.UTC), List.of()))
            .hasMessageContaining(file.path());
        assertThatThrownBy(
                () -> new Clipping(cube.cube(), sink, () -> {}).outside(segment, Long.MIN_VALUE, 0))
            .hasMessageContaining(file.path());
        Files.write(pathOf(file), whole);
      }
    }
  }

  @Test
  void aLostDictionaryStopsLoadsByNameAndCanBeBuiltAgain() throws IOException {
    right = SampleStore.answers(catalog, SampleStore.QUERIES);
    StoredFile lost =
        catalog
            .dictionaries()
            .files(cube().uuid(), cube().cube().distinctFields().get(0).id())
            .get(0)
            .file();
    Files.delete(pathOf(lost));
    try (Server server = SampleStore.serve(folder.resolve("store"))) {
      ApiClient api = SampleStore.operator(server.url());
      assertThatThrownBy(
              () -> SampleStore.backfill(api, SampleStore.events("2019-05-05", 2, 100, "post")))
          .hasMessageContaining(lost.path());

      String file = api.get("cubes/" + SampleStore.CUBE).toString();
      api.apply(file.replace("\"count_distinct(buyer)\",", ""), false, true);
      for (String job : api.apply(file).findValuesAsText("job")) {
        assertThat(api.get("jobs/" + job + "?wait=true").path("state").asText())
            .isEqualTo("succeeded");
      }
    }
    assertThat(new Verifier(catalog).verify(null, false).findings()).isEmpty();
    assertThat(SampleStore.answers(catalog, SampleStore.QUERIES)).isEqualTo(right);
  }

  @Test
  void aWholeFileWithTheWrongTotalsIsFound() {
    CubeSnapshot cube = cube();
    Segment year = cube.segments().get(0);
    Part derived =
        year.parts().stream()
            .filter(part -> part.role() == Part.Role.DERIVED)
            .filter(part -> part.cuboid().measures().contains(Measure.COUNT_ALL))
            .findFirst()
            .orElseThrow();
    Writer writer = new Writer.Leased(cube.uuid(), catalog.leases().take());
    Rollup allButOne = new Rollup(derived.cuboid(), ZoneOffset.UTC);
    for (RowGroup group : new PartReader(catalog.files(), 0).rowGroups(derived)) {
      allButOne.merge(group.open(), Selection.range(1, group.size()));
    }
    Part wrong;
    try (PartWriter out = new PartWriter(catalog.sink(writer), "ts", derived.cuboid())) {
      out.write(allButOne.sorted());
      wrong = out.finish(Part.Role.DERIVED);
    }
    catalog
        .segments()
        .replace(
            writer,
            List.of(year),
            List.of(
                year.withParts(
                    year.parts().stream()
                        .map(part -> part.equals(derived) ? wrong : part)
                        .toList())));

    assertThat(new Verifier(catalog).verify(null, true).ok()).isTrue();
    assertThat(new Verifier(catalog).verify("EVERYTHING", false).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.file()).isEqualTo(wrong.file().path());
              assertThat(finding.problem()).contains("base differ in", "from 2020-06-01");
              assertThat(finding.remedy())
                  .contains("refresh everything --from 2020-06-01 --to 2020-06-03");
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          DELETE FROM segments WHERE segment LIKE '%"level":"WEEK"%'; COUNT(*) is
          UPDATE ledger SET removed = removed + 1; the ledger's changes make
          UPDATE cubes SET progress = REPLACE(progress, '"accepted":', '"accepted":1'); accepted records
          UPDATE files SET replaced_at = 1 WHERE path IN (SELECT path FROM dictionary_files); It may be swept
          INSERT INTO files SELECT 'stray', uuid, 1, NULL FROM cubes; nothing uses it
          UPDATE cubes SET bytes = 1; running total
          DELETE FROM dictionary_files; do not add up
          DELETE FROM dictionaries; ids that the dictionary lacks
          UPDATE segments SET segment = REPLACE(segment, '"rows":', '"rows":1'); rows, and the catalog says
          UPDATE segments SET segment = REPLACE(segment, '"eventsByDay":{"', '"eventsByDay":{"1'); not on the days
          """)
  void aCatalogThatDisagreesIsFound(String change, String problem) throws SQLException {
    try (Connection connection = StoreAddress.local(folder.resolve("store")).catalog().connect();
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(change)).isPositive();
    }
    assertThat(new Verifier(catalog).verify(null, false).findings())
        .anyMatch(finding -> finding.problem().contains(problem));
  }

  @Test
  void aPinHoldsReplacedFilesUntilItIsClosedOrLapses() {
    TestClock clock = new TestClock(Instant.now().plus(Duration.ofHours(1)));
    try (Catalog later =
        new Catalog(
            StoreAddress.local(folder.resolve("store")).catalog()::connect,
            catalog.files(),
            clock)) {
      List<String> replacedBefore = later.committedFiles().pastGrace();
      List<String> held =
          later.inventory().cubes().get(0).files().stream().map(StoredFile::path).toList();
      try (Pin pin = later.pin()) {
        later.cubes().drop(SampleStore.CUBE);
        clock.advance(Duration.ofHours(1));
        assertThat(later.committedFiles().pastGrace())
            .isNotEmpty()
            .hasSameElementsAs(replacedBefore);
        pin.check();
      }
      assertThat(later.committedFiles().pastGrace()).containsAll(held);
      try (Pin pin = later.pin()) {
        await()
            .untilAsserted(
                () -> {
                  clock.advance(Duration.ofHours(1));
                  later.leases().endExpired();
                  assertThatThrownBy(pin::check).hasMessageContaining("Run it again");
                });
      }
    }
  }

  private CubeSnapshot cube() {
    return catalog.snapshot(SampleStore.CUBE);
  }

  private Path pathOf(StoredFile file) {
    return folder.resolve("store/files").resolve(file.path());
  }
}
