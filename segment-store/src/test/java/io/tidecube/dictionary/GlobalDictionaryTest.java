package io.tidecube.dictionary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.error.TidecubeException;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.IdSet;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.RowGroup;
import io.tidecube.testing.FlakyStore;
import io.tidecube.testing.TestDatabase;
import io.tidecube.testing.TestEvents;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@EnumSource(TestDatabase.class)
class GlobalDictionaryTest {
  private static final String CUBE =
      """
      name: c
      source: {topic: t}
      time: {column: ts, grain: hour}
      columns: {v: "%s"}
      measures: [count_distinct(v)]
      """;

  @Parameter TestDatabase database;
  @TempDir Path folder;
  private FlakyStore store;
  private Catalog catalog;
  private Writer.Ingestion writer;
  private Field field;

  private void create(String type) {
    store = new FlakyStore(database.newStore(folder));
    catalog = store.open(Clock.systemUTC());
    writer = catalog.cubes().startWriter(catalog.cubes().apply(CUBE.formatted(type)).uuid());
    field = writer.cube().distinctFields().get(0);
  }

  @AfterEach
  void close() {
    if (catalog != null) {
      catalog.close();
    }
  }

  private GlobalDictionary open() {
    return new GlobalDictionary(catalog, writer, field, Shards.ALL);
  }

  private List<Long> number(GlobalDictionary dictionary, List<?> values) {
    PendingIds pending = dictionary.lookUp(Column.of(field.type(), values));
    dictionary.commit();
    return boxed(pending);
  }

  private static List<Long> boxed(PendingIds pending) {
    LongColumn ids = pending.ids();
    return IntStream.range(0, ids.size())
        .mapToObj(row -> (Long) ids.box(ColumnType.BIGINT, row))
        .toList();
  }

  private List<Object> values(int from, int to) {
    return IntStream.range(from, to).mapToObj(this::value).toList();
  }

  private Object value(int n) {
    return switch (field.type().kind()) {
      case VARCHAR -> n == 0 ? "" : "żółw " + n;
      case DECIMAL -> BigDecimal.valueOf(n - 500, 2);
      case DOUBLE -> (n - 500) / 7.0;
      case DATE -> LocalDate.ofEpochDay(n - 500);
      default -> (long) (n - 500) << 33;
    };
  }

  private List<DictionaryFile> files() {
    return catalog.dictionaries().files(writer.cubeUuid(), field.id());
  }

  @ParameterizedTest
  @ValueSource(strings = {"varchar", "bigint", "double", "date", "decimal(9,2)", "decimal(30,2)"})
  void givesEachValueOneDenseIdForGood(String type) {
    create(type);
    List<Long> first = number(open(), values(0, 5000));

    GlobalDictionary reopened = open();

    assertThat(new HashSet<>(first)).hasSize(5000).allMatch(id -> id >= 0 && id < 8000);
    assertThat(number(reopened, values(0, 5000))).isEqualTo(first);
    assertThat(number(reopened, Arrays.asList(value(3), null, value(3))))
        .containsExactly(first.get(3), null, first.get(3));
    assertThat(files()).hasSize(1);
  }

  @Test
  void keepsTheStoredShardOfAValue() {
    // XXH3-64 of no bytes is 0x2D06800538D394C2, and of "a" it is 0xE6C632B61E964E1F.
    assertThat(Shards.of(Column.of(ColumnType.VARCHAR, Arrays.asList("", "a", null))))
        .containsExactly(0xC2 % 64, 0x1F, -1);
    byte[] littleEndian = {1, 2, 0, 0, 0, 0, 0, 0};
    assertThat(Shards.of(new LongColumn(new long[] {0x201})))
        .isEqualTo(Shards.of(Column.of(ColumnType.BINARY, List.of(littleEndian))));
    for (int workers = 1; workers < 100; workers++) {
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        assertThat(Shards.ownedBy(Shards.owner(shard, workers), workers).contains(shard)).isTrue();
      }
    }
  }

  @Test
  void theLoserOfARaceTakesTheWinnersIds() {
    create("varchar");
    GlobalDictionary loser = open();
    PendingIds pending = loser.lookUp(Column.of(field.type(), values(0, 600)));
    List<Long> won = number(open(), values(400, 1000));
    assertThat(pending.committed()).isFalse();
    assertThatThrownBy(pending::ids).hasMessageContaining("not committed");

    loser.commit();

    assertThat(boxed(pending).subList(400, 600)).isEqualTo(won.subList(0, 200));
    assertThat(boxed(pending)).isEqualTo(number(open(), values(0, 600)));
    assertThat(open().size()).isEqualTo(1000);
    assertThat(catalog.files().list(catalog.storeId())).hasSize(2);
  }

  @Test
  void racingWritersThreadsAndCompactionsAgree() throws Exception {
    create("varchar");
    Map<Object, Long> given = new ConcurrentHashMap<>();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Future<?>> running = new ArrayList<>();
    GlobalDictionary shared = open();
    for (int seed = 0; seed < 4; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      boolean alone = seed == 0;
      running.add(
          threads.submit(
              () -> {
                GlobalDictionary dictionary = alone ? open() : shared.share();
                for (int round = 0; round < 20; round++) {
                  List<Object> values = random.ints(40, 0, 3000).mapToObj(this::value).toList();
                  List<Long> ids = number(dictionary, values);
                  for (int i = 0; i < ids.size(); i++) {
                    assertThat(given.putIfAbsent(values.get(i), ids.get(i))).isIn(null, ids.get(i));
                  }
                  DictionaryCompaction.run(catalog, writer, field);
                }
              }));
    }
    for (Future<?> thread : running) {
      thread.get();
    }
    threads.shutdown();

    assertThat(new HashSet<>(given.values())).hasSameSizeAs(given.keySet());
    assertThat(open().size()).isEqualTo(given.size());
    assertThat(number(open(), List.copyOf(given.keySet()))).isEqualTo(List.copyOf(given.values()));
    assertThat(files().size()).isLessThan(2 * DictionaryCompaction.MIN_INPUTS);
  }

  @Test
  void aValueThatTwoThreadsFindNewIsStoredOnce() {
    create("varchar");
    GlobalDictionary first = open();
    GlobalDictionary second = first.share();
    PendingIds pending = second.lookUp(Column.of(field.type(), values(0, 600)));
    List<Long> ids = number(first, values(0, 1000));

    second.commit();

    assertThat(boxed(pending)).isEqualTo(ids.subList(0, 600));
    assertThat(files()).hasSize(1);
  }

  @Test
  void aBuilderCommitsIdsBeforeEachSegmentThatHoldsThem() {
    create("varchar");
    Cube cube = writer.cube();
    NumberingBuilder builder = new NumberingBuilder(cube, Map.of(field, open()), 40_000);
    TestEvents events = new TestEvents(cube);
    PartReader reader = new PartReader(catalog.files(), 1 << 20);
    Map<Long, Set<Object>> expected = new TreeMap<>();
    SplittableRandom random = new SplittableRandom(3);
    int segments = 0;
    for (int batch = 0; batch < 60; batch++) {
      List<Object[]> rows = new ArrayList<>();
      for (int row = 0; row < 100; row++) {
        long second = 3600L * random.nextInt(5 + 20 * batch);
        Object value = value(random.nextInt(batch < 50 ? 1500 : 3));
        rows.add(new Object[] {Instant.ofEpochSecond(second), value});
        expected.computeIfAbsent(second, unused -> new HashSet<>()).add(value);
      }
      builder.add(new Events(rows.size(), events.of(rows).values(), Map.of()));
      if (builder.isFull() || batch == 59) {
        Part base = builder.drain().write(catalog.sink(writer), writer.lineage()).parts().get(0);
        GlobalDictionary stored = open();
        assertThat(idsByRow(reader, base))
            .isEqualTo(
                expected.values().stream()
                    .map(
                        set ->
                            Set.copyOf(
                                boxed(stored.lookUp(Column.of(field.type(), List.copyOf(set))))))
                    .toList());
        assertThat(builder.isEmpty()).isTrue();
        expected.clear();
        segments++;
      }
    }
    assertThat(segments).isBetween(3, 20);
  }

  private static List<Set<Long>> idsByRow(PartReader reader, Part part) {
    Measure distinct =
        part.cuboid().measures().stream()
            .filter(each -> each.kind() == Measure.Kind.COUNT_DISTINCT)
            .findAny()
            .orElseThrow();
    List<Set<Long>> ids = new ArrayList<>();
    for (RowGroup group : reader.rowGroups(part)) {
      CuboidRows rows = group.open();
      Accumulator sets = distinct.newAccumulator();
      Selection all = Selection.all(rows.size());
      rows.mergeInto(sets, distinct, new GroupedRows(all, all.rows(), rows.size()));
      for (int row = 0; row < rows.size(); row++) {
        ids.add(
            ((IdSet) sets.finish(row))
                .toBitmap().stream().mapToObj(id -> (long) id).collect(Collectors.toSet()));
      }
    }
    return ids;
  }

  @Test
  void compactedFilesAreReadByShardAtAnyParallelism() {
    create("varchar");
    GlobalDictionary dictionary = open();
    List<Long> ids = new ArrayList<>();
    for (int file = 0; file < 12; file++) {
      ids.addAll(number(dictionary, values(file * 20_000, (file + 1) * 20_000)));
    }
    DictionaryCompaction.run(catalog, writer, field);

    assertThat(files()).hasSize(1);
    assertThat(new ParquetFile(catalog.files(), files().get(0).file()).rowGroups())
        .isGreaterThan(2);
    assertThat(catalog.snapshot("c").bytes()).isEqualTo(files().get(0).file().bytes());
    PlainColumn all = Column.of(field.type(), values(0, ids.size()));
    int[] owners = Arrays.stream(Shards.of(all)).map(shard -> Shards.owner(shard, 3)).toArray();
    for (int worker = 0; worker < 3; worker++) {
      Selection own = Selection.split(owners, 3).get(worker);
      GlobalDictionary part =
          new GlobalDictionary(catalog, writer, field, Shards.ownedBy(worker, 3));
      assertThat(part.size()).isEqualTo(own.count());
      assertThat(boxed(part.lookUp(all.take(own))))
          .isEqualTo(Arrays.stream(own.rows()).mapToObj(ids::get).toList());
    }
  }

  @Test
  void tiersKeepFilesFewAndRewritesRare() {
    SplittableRandom random = new SplittableRandom(3);
    List<DictionaryFile> files = new ArrayList<>();
    long added = 0;
    long rewritten = 0;
    for (int commit = 0; commit < 20_000; commit++) {
      files.add(fileOf(1 + random.nextInt(random.nextInt(50) == 0 ? 5000 : 50)));
      added += files.get(files.size() - 1).values();
      for (var due = DictionaryCompaction.due(files);
          !due.isEmpty();
          due = DictionaryCompaction.due(files)) {
        long merged = due.stream().mapToLong(DictionaryFile::values).sum();
        rewritten += merged;
        due.set(0, fileOf((int) merged));
        due.subList(1, due.size()).clear();
      }
      assertThat(files.size()).isLessThan(80);
    }
    assertThat(rewritten).isLessThan(10 * added);
  }

  private static DictionaryFile fileOf(int values) {
    return new DictionaryFile(
        new StoredFile("", 0, 0, 0), List.of(new DictionaryFile.Run(0, 0, values)));
  }

  @Test
  void aCommitCanBeRepeatedAfterACrashAtAnyStep() {
    create("bigint");
    GlobalDictionary dictionary = open();
    boolean crashed = true;
    for (int step = 0; crashed; step++) {
      List<Object> values = values(step * 10, step * 10 + 10);
      PendingIds pending = dictionary.lookUp(Column.of(field.type(), values));
      store.crashAfter(step);
      try {
        dictionary.commit();
      } catch (TidecubeException | UncheckedIOException crash) {
        assertThat(pending.committed()).isFalse();
      }
      crashed = store.crashed();
      store.recover();
      dictionary.commit();

      assertThat(open().size()).isEqualTo(step * 10 + 10);
      assertThat(boxed(pending)).isEqualTo(number(open(), values));
    }
    assertThat(dictionary.size()).isGreaterThan(50);
  }

  @Test
  void aFencedWriterAddsNothing() {
    create("bigint");
    GlobalDictionary dictionary = open();
    catalog.cubes().pause("c");
    assertThatThrownBy(() -> number(dictionary, values(0, 5)))
        .isInstanceOf(StopWritingException.class);
    assertThat(files()).isEmpty();
  }

  @Test
  void saysWhenIdsRunOut() {
    create("bigint");
    assertThat(Shards.id(Shards.COUNT - 1, Shards.CAPACITY - 1)).isEqualTo(Integer.MAX_VALUE);
    GlobalDictionary small =
        new GlobalDictionary(new KnownValues(catalog, writer, field, Shards.ALL, 2), field);
    assertThatThrownBy(() -> number(small, values(0, 129)))
        .isInstanceOf(TidecubeException.class)
        .hasMessageContaining("Column v has more distinct values")
        .hasMessageContaining("approx_count_distinct");
    assertThat(files()).isEmpty();
  }
}
