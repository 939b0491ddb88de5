package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Lookups;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.Lookup;
import io.tidecube.cube.LookupFile;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputOptions;
import io.tidecube.lookup.ColumnHistory;
import io.tidecube.lookup.LookupRows;
import io.tidecube.segment.LookupUse;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FlatTableTest {
  private static final String CITIES =
      "{name: cities, key: [name, state], columns: {name: varchar, state: integer, country: varchar}}";
  private static final String COUNTRIES =
      "{name: countries, key: code, columns: {code: varchar, tax: 'decimal(30,2)'}}";

  @TempDir Path folder;
  private Catalog catalog;

  @BeforeEach
  void open() throws IOException {
    catalog = Catalog.open(StoreAddress.local(folder));
    catalog.lookups().apply(LookupFile.parse(CITIES));
    catalog.lookups().apply(LookupFile.parse(COUNTRIES));
    load("cities", "name,state,country\nParis,1,fr\nParis,2,us\nAtlantis,1,\n");
    load("countries", "code,tax\nfr,0.2\nus,0.05\n");
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private LookupSnapshot load(String name, String text) throws IOException {
    Path file = Files.writeString(folder.resolve("rows"), text);
    Lookup lookup = catalog.lookups().snapshot(name).next();
    return catalog
        .lookups()
        .load(LookupDecoder.read(lookup, file, "rows", InputOptions.DEFAULTS).rows());
  }

  private Cube cube(String filter, String columns) {
    String file =
        """
        name: sales
        source: {topic: sales, filter: %s}
        time: {column: ts, grain: day, zone: Asia/Tokyo}
        keep_raw: forever
        columns:
          city: varchar
          state: bigint
          n: integer
          %s
        """;
    return catalog.cubes().apply(file.formatted(filter, columns.replace("\n", "\n  "))).cube();
  }

  private static String add(EventDecoder decoder, String members) {
    byte[] record =
        ("{\"ts\":\"2025-01-01T20:00:00Z\"," + members + "}").replace('\'', '"').getBytes(UTF_8);
    return decoder.add(record, 0, record.length);
  }

  private static String values(Cube cube, Decoded decoded, String name) {
    Field field =
        cube.columns().stream().filter(each -> each.name().equals(name)).findFirst().orElseThrow();
    return IntStream.range(0, decoded.events().size())
        .mapToObj(row -> decoded.events().values(field.id()).box(field.type(), row))
        .toList()
        .toString();
  }

  @Test
  void fillsColumnsThroughASnowflakeAndTakesUpAReload() throws IOException {
    Cube cube =
        cube(
            "null",
            """
            due: {type: 'decimal(6,1)', expression: n * tax}
            tax: {lookup: countries.tax, by: [country]}
            country: {lookup: Cities.Country, by: [proper, state]}
            proper: {type: varchar, expression: initcap(city)}
            label: {type: varchar, expression: concat(city, ',', 'n', n)}
            hour: {type: integer, expression: extract(hour from ts)}""");
    EventDecoder decoder = new EventDecoder(cube, catalog);
    for (String event :
        List.of(
            "'city':'paris','state':1,'n':7",
            "'city':'PARIS','state':2,'n':7",
            "'city':'Rome','state':1",
            "'city':'Atlantis','state':1",
            "'state':1")) {
      assertThat(add(decoder, event)).isNull();
    }
    Decoded first = decoder.finish();
    assertThat(values(cube, first, "country")).isEqualTo("[fr, us, null, null, null]");
    assertThat(values(cube, first, "due")).isEqualTo("[1.4, 0.4, null, null, null]");
    assertThat(values(cube, first, "label")).startsWith("[paris,n7, ");
    assertThat(values(cube, first, "hour")).startsWith("[5, ");
    assertThat(first.unmatched()).isEqualTo(Map.of("country", 1L));
    assertThat(first.lookups().values())
        .containsExactlyInAnyOrder(new LookupUse(1, 1), new LookupUse(1, LookupUse.NEVER));

    load("cities", "{\"name\":\"Rome\",\"state\":1,\"country\":\"it\"}");
    add(decoder, "'city':'Rome','state':1");
    Decoded second = decoder.finish();
    assertThat(values(cube, second, "country")).isEqualTo("[it]");
    assertThat(second.unmatched()).isEqualTo(Map.of("tax", 1L));
  }

  @Test
  void filtersBeforeItJudgesAndFollowsOnError() {
    Cube cube =
        cube(
            "country = 'fr'",
            """
            country: {lookup: cities.country, by: [city, state]}
            strict: {type: integer, expression: 10 / n}
            lax: {type: 'decimal(2,0)', expression: n * 10, on_error: set_null}""");
    EventDecoder decoder = new EventDecoder(cube, catalog);
    assertThat(add(decoder, "'city':'Paris','state':2,'n':'many'")).isNull();
    assertThat(add(decoder, "'city':'Rome','state':1,'n':0")).isNull();
    for (int repeat = 0; repeat < 2; repeat++) {
      assertThat(add(decoder, "'city':'Paris','state':1,'n':0"))
          .contains("strict", "division by zero");
    }
    assertThat(add(decoder, "'city':'Paris','state':'one'")).startsWith("state:");
    add(decoder, "'city':'Paris','state':1,'n':10");
    add(decoder, "'city':'Paris','state':1,'n':5");
    Decoded decoded = decoder.finish();
    assertThat(decoded.counts(3, 0)).isEqualTo(new RecordCounts(2, 3, 0, 2, 0));
    assertThat(values(cube, decoded, "lax")).isEqualTo("[null, 50]");
  }

  @Test
  void computesMoreInputsThanItRemembers() {
    Cube cube = cube("null", "text: {type: varchar, expression: n || '!'}");
    EventDecoder decoder = new EventDecoder(cube, catalog);
    List<Integer> numbers = new Random(1).ints(60_000, 0, 40_000).boxed().toList();
    numbers.forEach(n -> add(decoder, "'n':" + n));
    assertThat(values(cube, decoder.finish(), "text"))
        .isEqualTo(numbers.stream().map(n -> n + "!").toList().toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {type: boolean, expression: ts < now()}             | clock
          {type: boolean, expression: ts < 'today'}           | clock
          {type: varchar, expression: age(ts)}                | clock
          {type: bigint, expression: sum(n)}                  | aggregate
          {type: bigint, expression: (select 1)}              | subquery
          {type: bigint, expression: row_number() over ()}    | window
          {type: bigint, expression: $1}                      | is not valid
          {type: bigint, expression: 1/0}                     | division by zero
          {type: bigint, expression: citty}                   | citty
          {type: bigint, expression: city}                    | add a CAST
          {type: bigint, expression: x + 1}                   | depends on itself
          {type: bigint, expression: n, path: n}              | Keep one
          {lookup: city.country, by: [city]}                  | no lookup
          {lookup: cities.county, by: [city, state]}          | no column
          {lookup: cities.country, by: [state, city]}         | the key of cities
          {lookup: cities.country}                            | the key of cities
          {lookup: countries.code, by: [x]}                   | depends on itself
          {lookup: countries.tax, by: [city], type: double}   | decimal(30,2)
          """)
  void refusesAColumnWithItsLine(String column, String cause) {
    assertThatThrownBy(() -> cube("null", "x: " + column))
        .isInstanceOf(TidecubeException.class)
        .hasMessageContainingAll("line 9", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          code,tax/a,1/b,2//a,3       | line 5: duplicate key code = "a", which line 2
          code,tax/a,1/,2             | line 3: the key code is empty
          code,tax/a,NA               | line 2: tax: "NA"
          code,tax/a,1/b,2/Total,3    | line 4: this row holds the totals
          code,n,tax/a,1,/b,2,/SUM:,3 | line 4: this row holds the totals
          code,taxes/a,1              | no column tax
          {"code":"a"}/{"code":       | line 2
          /                           | is empty
          """)
  void refusesRowsWithTheirLinesAndKeepsTheOld(String lines, String cause) {
    assertThatThrownBy(() -> load("countries", lines.replace('/', '\n')))
        .isInstanceOf(TidecubeException.class)
        .hasMessageContaining(cause);
    assertThat(catalog.lookups().snapshot("countries").version()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"a,1/b,2/Total,4", "Total,3/a,1/b,2", "a,1/b,2/Total,", "a,0/b,0/Total,0"})
  void aKeyMayBeCalledTotal(String lines) throws IOException {
    assertThat(load("countries", "code,tax\n" + lines.replace('/', '\n')).rows()).isEqualTo(3);
  }

  @Test
  void knowsWhichReloadsChangeAMapping() throws IOException {
    LookupUse allMatched = new LookupUse(1, LookupUse.NEVER);
    String rows = "name,state,country\nParis,2,us\nParis,1,fr\n";
    ColumnHistory reordered =
        load("cities", rows + "Atlantis,1,\nMu,1,\n").history().get("country");
    assertThat(reordered.stillHolds(new LookupUse(1, 1))).isTrue();
    ColumnHistory added =
        load("cities", rows + "Atlantis,1,\nMu,1,\nRome,1,it\n").history().get("country");
    assertThat(added.stillHolds(allMatched)).isTrue();
    assertThat(added.stillHolds(new LookupUse(1, 1))).isFalse();
    load("cities", rows + "Rome,1,it\n");
    ColumnHistory returned =
        load("cities", rows + "Rome,1,it\nAtlantis,1,gr\n").history().get("country");
    assertThat(returned.stillHolds(allMatched)).isFalse();
  }

  @Test
  void guardsWhatCubesUseAndSweepsOnlyReplacedFiles() throws IOException {
    Lookups lookups = catalog.lookups();
    cube("null", "tax: {lookup: countries.tax, by: [city]}");
    assertThatThrownBy(() -> lookups.drop("countries"))
        .hasMessageContaining("fills columns of sales");
    assertThatThrownBy(() -> lookups.apply(LookupFile.parse(COUNTRIES.replace("30", "31"))))
        .hasMessageContaining("must keep");
    assertThatThrownBy(
            () -> lookups.apply(LookupFile.parse(COUNTRIES.replace("countries", "Sales"))))
        .hasMessageContaining("already a cube");
    assertThatThrownBy(
            () ->
                catalog
                    .cubes()
                    .apply("{name: CITIES, source: {topic: a}, time: {column: ts, grain: day}}"))
        .hasMessageContaining("already a lookup");

    assertThat(
            lookups
                .apply(LookupFile.parse(COUNTRIES.replace("tax:", "since: date, tax:")))
                .lookup()
                .lookup()
                .columns())
        .hasSize(2);
    LookupSnapshot wider = load("countries", "code,since,tax\nfr,1954-04-10,0.2\n");
    assertThat(LookupRows.read(wider.lookup(), catalog.files(), wider.file()).box(0))
        .containsExactly("fr", LocalDate.of(1954, 4, 10), new BigDecimal("0.20"));

    // One load has died, and another is under way.
    List<String> uncommitted = new ArrayList<>();
    for (String lease : List.of("dead", catalog.leases().take())) {
      uncommitted.add(
          lookups.rows(wider).write(catalog.sink(new Writer.Leased(wider.uuid(), lease))).path());
    }
    lookups.drop("cities");
    assertThat(catalog.committedFiles().orphans(catalog.files()))
        .containsExactly(uncommitted.get(0));
    assertThat(catalog.committedFiles().pastGrace()).isEmpty();
  }
}
