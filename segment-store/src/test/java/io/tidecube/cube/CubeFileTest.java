package io.tidecube.cube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CubeFileTest {
  private static final String FILE =
      """
      name: clicks
      source: {topic: clicks}
      time: {column: ts, format: epoch_millis, grain: hour}
      columns:
        country: varchar
        city: {type: varchar, path: geo.city, on_error: set_null}
        item: varchar
        amount: {type: decimal(12,2)}
        spare: integer
      dimensions: [country, city]
      measures: [sum(amount), top_n(item, sum(amount), 10)]
      """;

  private static Cube parse(String file) {
    return CubeFile.parse(file, null);
  }

  private static Cube measuring(String measures) {
    return parse(FILE.replaceAll("measures: .*", "measures: [" + measures + "]"));
  }

  @Test
  void readsAFileWithItsDefaults() {
    Cube cube = parse(FILE);
    assertThat(cube.dimensions()).hasToString("[country, city]");
    assertThat(cube.measures()).hasToString("[count(*), sum(amount), count(amount)]");
    assertThat(cube.topNs().get(0).counter().parameter()).isEqualTo(500);
    assertThat(cube.columns().get(3).type()).isEqualTo(ColumnType.decimal(12, 2));
    assertThat(cube.reading(cube.dimensions().get(1)))
        .isEqualTo(new Cube.Reading(List.of("geo", "city"), Cube.OnError.SET_NULL, null));
    assertThat(cube.time().zone().normalized()).isEqualTo(ZoneOffset.UTC);
    assertThat(cube.retention())
        .isEqualTo(new Cube.Retention(null, Duration.ofDays(30), Duration.ZERO));
  }

  @Test
  void readsTheSameCubeHoweverItWasSaved() throws IOException {
    Cube cube = parse(FILE);
    String pretty = new ObjectMapper().readTree(cube.json()).toPrettyString();
    for (String saved :
        List.of(
            cube.json(),
            pretty,
            pretty.replace("  ", "\t"),
            pretty.replace(" : ", ":\t"),
            "\uFEFF" + cube.json(),
            "\uFEFF" + FILE,
            FILE.replace("\n", "\r\n"),
            "# A title\n\n---\n" + FILE.replace("\n", "  \n\n"),
            FILE.replace("grain: hour", "Grain: HOUR").replace("sum(amount)", "SUM( Amount )"))) {
      assertThat(parse(saved).meansTheSameAs(cube)).as(saved).isTrue();
    }
  }

  @Test
  void readsEverySpellingOfAMeasure() {
    Cube cube =
        measuring(
            "COUNT(*), count(city), AVG(spare), MIN(item), count(DISTINCT item), count(distinct(city)),"
                + " approx_count_distinct(item, 12), percentile(\"amount\"),"
                + " top_n((item, spare), count(*), 5, 70, approximate)");
    assertThat(cube.measures())
        .hasToString(
            "[count(*), count(city), sum(spare), count(spare), min(item), count_distinct(item),"
                + " count_distinct(city), approx_count_distinct(item), percentile(amount)]");
    assertThat(cube.measures().get(7).parameter()).isEqualTo(12);
    List<Field> key = List.of(cube.columns().get(2), cube.columns().get(4));
    assertThat(cube.topNs())
        .containsExactly(new TopN(Measure.counter(key, Measure.COUNT_ALL, 70), 5, true));
  }

  @Test
  void takesYamlKeywordsAsNames() {
    Cube cube = parse(FILE.replace("country", "no").replace("item", "on").replace("spare", "007"));
    assertThat(cube.columns()).hasToString("[no, city, on, amount, 007]");
    assertThat(parse(cube.json())).isEqualTo(cube);
  }

  @Test
  void letsTheTimeBeListedLikeAnyColumn() {
    Cube cube =
        parse(
            FILE.replace("columns:\n", "columns:\n  TS: bigint\n")
                .replace("[country,", "[ts, country,")
                .replace("measures: [", "measures: [min(ts), max(ts), "));
    assertThat(cube.meansTheSameAs(parse(FILE))).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dimensions:     | dimentions:            | line 10 | Did you mean dimensions?
          [country, city] | [contry]               | line 10 | Did you mean country?
          [country, city] | [city, CITY]           | line 10 | listed twice
          item: varchar   | Country: varchar       | line 7  | already given on line 5
          item: varchar   | item: varchr           | line 7  | Did you mean varchar?
          item: varchar   | item: !!binary aGk=    | line 7  | tags
          item: varchar   | item: {lookup: a.b}    | line 7  | no lookup
          item: varchar   | item: {expression: 1}  | line 7  | type is missing
          decimal(12,2)   | decimal(39,2)          | line 8  | p from 1 to 38
          topic: clicks   | topic: a, format: avro | line 2  | needs
          topic: clicks   | topic: a/b             | line 2  | topic's name
          name: clicks    | name: ../x             | line 1  | table's name
          grain: hour     | grain: month           | line 3  | one of millisecond
          grain: hour     | zone: UTC              | line 3  | grain is missing
          grain: hour     | grain: day, zone: Europe/Berln | line 3 | Did you mean Europe/Berlin?
          epoch_millis    | epoch_milis            | line 3  | Did you mean epoch_millis?
          epoch_millis    | YYYY-MM-dd             | line 3  | does not give a date
          epoch_millis    | yyyy-MM-dd hh:mm       | line 3  | time of day
          [sum(amount),   | [sum(city),            | line 11 | needs a number
          [sum(amount),   | [summ(amount),         | line 11 | Did you mean sum?
          [sum(amount),   | [amount,               | line 11 | not a measure
          [sum(amount),   | [sum(abs(amount)),     | line 11 | not an expression
          [sum(amount),   | [top_n(item, sum(amount), 5), | line 11 | declared twice
          , 10)           | , 10, 9)               | line 11 | from 10 to
          , 10)           | , 10                   | line 11 | parentheses
          spare: integer  | spare: a: b            | line 9  | not YAML
          """)
  void namesTheLineAndTheCause(String good, String bad, String line, String cause) {
    assertThatThrownBy(() -> parse(FILE.replace(good, bad)))
        .isInstanceOf(TidecubeException.class)
        .hasMessageContainingAll(line + ":", cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cuboids: {groups: [{mandatory: [city], joints: [[city, country]]}]} | city is both mandatory and in the joint
          cuboids: {groups: [{include: [city], hierarchies: [[country, city]]}]} | country is in the hierarchy
          cuboids: {groups: [{include: [item]}]}         | item is not a dimension
          cuboids: {groups: [{joints: [country, city]}]} | list of lists
          cuboids: {groups: [{measures: [max(amount)]}]} | max(amount) is not a measure
          cuboids: {budget: 50}                          | percentage
          retention: 6m                                  | 400d
          retention: 0d                                  | forever
          retention: 30                                  | 400d
          keep_raw: 3m                                   | length of time
          compaction: {merge_count: 1}                   | from 2 to 100
          """)
  void refusesBadSettings(String setting, String cause) {
    assertThatThrownBy(() -> parse(FILE + setting)).hasMessageContainingAll("line 12:", cause);
  }

  @Test
  void refusesWhatWouldExhaustMemoryOrStack() {
    StringBuilder bomb = new StringBuilder("a0: &a0 [x, x]\n");
    for (int i = 1; i < 12; i++) {
      bomb.append("a" + i + ": &a" + i + " [" + ("*a" + (i - 1) + ", ").repeat(9) + "]\n");
    }
    for (String file :
        List.of(bomb.toString(), "[".repeat(100_000), "a: &a [*a]", "#".repeat(2_000_000))) {
      assertThatThrownBy(() -> parse(file))
          .isInstanceOfSatisfying(
              TidecubeException.class,
              refusal -> assertThat(refusal.code()).isEqualTo(ErrorCode.LIMIT_EXCEEDED));
    }
  }

  @Test
  void answersAnyDamageWithACubeOrAMessage() {
    Random random = new Random(1);
    String file =
        FILE + "cuboids: {groups: [{joints: [[city, country]], measures: [count(distinct item)]}]}";
    String noise = "[]{}(),:\"'*&!|>-#\t\n \0\\%?";
    int refused = 0;
    for (int i = 0; i < 2000; i++) {
      int at = random.nextInt(file.length() - 8);
      try {
        parse(
            file.substring(0, at)
                + noise.charAt(random.nextInt(noise.length()))
                + file.substring(at + random.nextInt(8)));
      } catch (TidecubeException expected) {
        refused++;
      }
    }
    assertThat(refused).isPositive();
  }

  @Test
  void neverReusesAFieldId() {
    Cube first = parse(FILE);
    Cube second = CubeFile.parse(FILE.replace("  spare: integer\n", ""), first);
    Cube third =
        CubeFile.parse(
            FILE.replace("item: varchar", "item: bigint").replace("country", "Country"), second);
    assertThat(third.columns()).extracting(Field::id).containsExactly(1, 2, 6, 4, 7);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [country, city] | [city, country] |
          spare: integer  | other: date     |
          geo.city        | town            |
          epoch_millis    | iso             |
          , 10)           | , 20)           |
          [country, city] | [country]       | removes the dimension city
          [sum(amount),   | [max(spare), sum(amount), |
          item: varchar   | item: bigint    | type of item from varchar to bigint
          grain: hour     | grain: day      | grain from hour to day
          grain: hour     | grain: hour, zone: Asia/Tokyo | zone from UTC to Asia/Tokyo
          topic: clicks   | topic: views    | topic from clicks to views
          , 10)           | , 10, approximate) | top_n
          """)
  void tellsWhichChangesStoredDataCanTake(String old, String changed, String conflict) {
    Cube before = parse(FILE);
    CubeChange change = new CubeChange(before, CubeFile.parse(FILE.replace(old, changed), before));
    if (conflict == null) {
      change.checkAgainstStoredData(false);
      assertThat(change.losses()).isEmpty();
    } else {
      assertThatThrownBy(() -> change.checkAgainstStoredData(false))
          .hasMessageContainingAll(conflict, "--force");
    }
  }
}
