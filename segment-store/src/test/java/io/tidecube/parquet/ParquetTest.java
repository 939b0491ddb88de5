package io.tidecube.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.tidecube.column.Batch;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.files.LocalFileStore;
import io.tidecube.kernel.RowOrder;
import io.tidecube.testing.DuckDb;
import io.tidecube.testing.RandomValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetTest {
  private static final List<ColumnType> TYPES =
      Stream.concat(RandomValues.TYPES.stream(), Stream.of(ColumnType.BINARY)).toList();
  private static final List<Field> SCHEMA =
      IntStream.range(0, TYPES.size())
          .mapToObj(id -> new Field(id, "c" + id, TYPES.get(id)))
          .toList();

  @TempDir Path folder;

  /** Each case reaches other encodings: constant, all NULL, and codes of each width. */
  @ParameterizedTest
  @CsvSource({
    "1, 1, 0, true",
    "9, 1, 0.5, true",
    "9, 5, 1, true",
    "9, 5, 1, false",
    "1003, 2, 0, true",
    "1003, 4, 0.2, true",
    "1003, 16, 0, true",
    "3000, 200, 0.2, true",
    "3000, 256, 0.2, true",
    "3000, 1000, 0, true",
    "3000, 1000, 0.2, false",
    "2049, 7, 0, false"
  })
  void weAndDuckDbReadWhatWasWrittenAndCopied(
      int rows, int distinct, double nullChance, boolean coded) throws SQLException {
    Random random = new Random(rows);
    List<List<Object>> values =
        TYPES.stream()
            .map(
                type ->
                    Stream.generate(() -> RandomValues.next(random, type, distinct, nullChance))
                        .limit(rows)
                        .toList())
            .toList();
    List<Column> columns = new ArrayList<>();
    for (Field field : SCHEMA) {
      Column plain = Column.of(field.type(), values.get(field.id()));
      ValueDictionary dictionary = ValueDictionary.of(field.type());
      columns.add(
          coded
              ? new CodedColumn(
                  rows, dictionary.codesOf(plain, Selection.all(rows)), dictionary.values())
              : plain);
    }
    ParquetFile first = open(write("first", SCHEMA, new Batch(rows, columns)));
    ParquetFile copy;
    try (ParquetWriter writer = new ParquetWriter(files(), "copy", SCHEMA)) {
      writer.copy(first, 0);
      writer.copy(first, 0);
      copy = open(writer.finish());
    }
    for (Field field : SCHEMA) {
      Column read = copy.read(1, field.id(), field.type());
      Object[] expected = values.get(field.id()).toArray();
      assertThat(IntStream.range(0, rows).mapToObj(row -> read.box(field.type(), row)).toArray())
          .isEqualTo(expected);
      assertThat(readWithDuckDb("copy", field).subList(rows, 2 * rows).toArray())
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 1", "1, 2", "0, 5", "1, 300"})
  void listsOfIntsAreParquetLists(int minLength, int lengthBound) throws SQLException {
    Random random = new Random(lengthBound);
    List<List<Integer>> lists =
        Stream.generate(() -> random.ints(random.nextInt(minLength, lengthBound)).boxed().toList())
            .limit(1001)
            .toList();
    BytesColumn.Builder column = new BytesColumn.Builder(0);
    for (List<Integer> list : lists) {
      list.forEach(value -> column.out().writeFixed(value, Integer.BYTES));
      column.endRow();
    }
    Field field = new Field(-1, "ints", ColumnType.INTS);

    assertReadBack(field, column.build());
    assertThat(readWithDuckDb("ints", field)).isEqualTo(lists);
  }

  @ParameterizedTest
  @CsvSource({"0", "0.3"})
  void sortedTextIsStoredByItsPrefixes(double nullChance) throws SQLException {
    Random random = new Random(1);
    List<Object> texts = new ArrayList<>();
    for (int pass = 0; pass < 3; pass++) {
      Stream.concat(Stream.of("", ""), random.ints(3000, 0, 5000).mapToObj(n -> "clé-" + n))
          .sorted()
          .forEach(text -> texts.add(random.nextDouble() < nullChance ? null : text));
    }
    Field field = new Field(0, "texts", ColumnType.VARCHAR);
    ValueDictionary dictionary = ValueDictionary.of(field.type());
    int[] codes = dictionary.codesOf(Column.of(field.type(), texts), Selection.all(texts.size()));

    StoredFile file =
        assertReadBack(
            field, RowOrder.ranked(new CodedColumn(codes.length, codes, dictionary.values())));
    assertThat(readWithDuckDb("texts", field)).isEqualTo(texts);
    assertThat(file.bytes()).isLessThan(texts.size() * 5 / 4);
  }

  private StoredFile assertReadBack(Field field, Column column) {
    StoredFile file =
        write(field.name(), List.of(field), new Batch(column.size(), List.of(column)));
    Column read = open(file).read(0, 0, field.type());
    for (int row = 0; row < column.size(); row++) {
      assertThat(read.box(field.type(), row)).isEqualTo(column.box(field.type(), row));
    }
    return file;
  }

  @Test
  void largeBatchesAreSplitIntoRowGroupsWithTheirRanges() throws SQLException {
    int rows = ParquetWriter.MAX_ROW_GROUP_ROWS * 3 / 2;
    Field field = new Field(0, "n", ColumnType.BIGINT);
    Column column =
        CodedColumn.of(new LongColumn(LongStream.range(0, rows).map(n -> n - 5).toArray()));
    ParquetFile file = open(write("large", List.of(field), new Batch(rows, List.of(column))));
    assertThat(file.rowGroups()).isEqualTo(2);
    assertThat(List.of(file.min(0, 0), file.max(0, 0), file.max(1, 0)))
        .containsExactly(-5L, rows / 2 - 6L, rows - 6L);
    assertThat(file.read(1, 0, field.type()).box(field.type(), rows / 2 - 1)).isEqualTo(rows - 6L);
    assertThat(readWithDuckDb("large", field))
        .isEqualTo(LongStream.range(-5, rows - 5).boxed().toList());
  }

  @Test
  void noDamagedByteGivesAWrongValue() throws IOException {
    List<Field> schema = List.of(SCHEMA.get(0), SCHEMA.get(2), SCHEMA.get(3));
    List<List<Object>> values =
        List.of(
            Arrays.asList("a", null, "bc"),
            Arrays.asList(1L, 2L, null),
            Arrays.asList(1L << 40, 7L, 9L));
    StoredFile stored =
        write(
            "small",
            schema,
            new Batch(
                3,
                IntStream.range(0, 3)
                    .<Column>mapToObj(i -> Column.of(schema.get(i).type(), values.get(i)))
                    .toList()));
    byte[] whole = Files.readAllBytes(folder.resolve("small"));
    int refused = 0;
    for (int bit = 0; bit < whole.length * 8; bit++) {
      byte[] damaged = whole.clone();
      damaged[bit / 8] = (byte) (damaged[bit / 8] ^ (1 << (bit % 8)));
      Files.write(folder.resolve("small"), damaged);
      assertThatThrownBy(() -> open(stored).check()).hasMessageContaining("small cannot be read");
      try {
        ParquetFile file = open(stored);
        for (int i = 0; i < 3; i++) {
          ColumnType type = schema.get(i).type();
          Column column = file.read(0, i, type);
          assertThat(IntStream.range(0, 3).mapToObj(row -> column.box(type, row)).toList())
              .isEqualTo(values.get(i));
        }
      } catch (TidecubeException failure) {
        assertThat(failure).hasMessageContaining("small");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(whole.length * 6);
    Files.delete(folder.resolve("small"));
    assertThatThrownBy(() -> open(stored)).hasMessageContaining("small cannot be read");
  }

  @Test
  void anotherFileOfTheSameShapeIsNeitherReadNorCopied() throws IOException {
    List<Field> schema = List.of(new Field(0, "city", ColumnType.VARCHAR));
    Function<String, StoredFile> holding =
        city ->
            write(
                city, schema, new Batch(1, List.of(Column.of(ColumnType.VARCHAR, List.of(city)))));
    StoredFile oslo = holding.apply("Oslo");
    assertThat(holding.apply("Lima").bytes()).isCloseTo(oslo.bytes(), within(2L));
    ParquetFile opened = open(oslo);
    Files.write(folder.resolve("Oslo"), Files.readAllBytes(folder.resolve("Lima")));

    assertThatThrownBy(() -> open(oslo)).hasMessageContaining("Oslo cannot be read");
    assertThatThrownBy(() -> opened.read(0, 0, ColumnType.VARCHAR))
        .hasMessageContaining("Oslo cannot be read");
    try (ParquetWriter writer = new ParquetWriter(files(), "copy", schema)) {
      assertThatThrownBy(() -> writer.copy(opened, 0)).hasMessageContaining("Oslo cannot be read");
    }
  }

  private FileStore files() {
    return new LocalFileStore(folder);
  }

  private StoredFile write(String name, List<Field> schema, Batch batch) {
    try (ParquetWriter writer = new ParquetWriter(files(), name, schema)) {
      writer.write(batch);
      return writer.finish();
    }
  }

  private ParquetFile open(StoredFile file) {
    return new ParquetFile(files(), file);
  }

  private List<Object> readWithDuckDb(String name, Field field) throws SQLException {
    String column =
        field.type().equals(ColumnType.TIMESTAMP) ? "epoch_us(" + field.name() + ")" : field.name();
    try (Connection duckDb = DuckDb.connect();
        Statement statement = duckDb.createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT " + column + " FROM read_parquet('" + folder.resolve(name) + "')")) {
      List<Object> values = new ArrayList<>();
      while (rows.next()) {
        values.add(
            rows.getObject(1) == null
                ? null
                : switch (field.type().kind()) {
                  case INTEGER -> (Object) rows.getLong(1);
                  case TIMESTAMP -> ColumnType.instant(rows.getLong(1));
                  case BINARY ->
                      field.type().equals(ColumnType.INTS)
                          ? List.of((Object[]) rows.getArray(1).getArray())
                          : rows.getBytes(1);
                  default -> rows.getObject(1);
                });
      }
      return values;
    }
  }
}
