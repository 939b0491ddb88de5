package io.tidecube.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.error.TidecubeException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventFileTest {
  private static final List<ExpectedColumn> COLUMNS =
      List.of(
          new ExpectedColumn("ts", false, true),
          new ExpectedColumn("home_city", false, false),
          new ExpectedColumn("amount", true, false));
  private static final String CLEAN =
      "ts,home_city,amount\n2025-01-01,\"Köln, Deutz\",1.50\n2025-01-02,,007\n";
  private static final List<String> EVENTS =
      List.of(
          "{\"ts\":\"2025-01-01\",\"home_city\":\"Köln, Deutz\",\"amount\":\"1.50\"}",
          "{\"ts\":\"2025-01-02\",\"amount\":\"007\"}");

  static Stream<String> savedTables() {
    return Stream.of(
        CLEAN,
        "\uFEFF" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.strip(),
        "```csv\n" + CLEAN + "```\n",
        "Sales, March\n\n" + CLEAN + ",,\n\n",
        "\"Sales; by city\",,\n,,\n" + CLEAN,
        CLEAN + "ts,home_city,amount\n",
        CLEAN.replace("\n", ",\n"),
        "sep=;\nts;home_city;amount\n2025-01-01;Köln, Deutz;1.50\n2025-01-02;;007\n",
        "ts\thome_city\tamount\n2025-01-01\t\"Köln, Deutz\"\t1.50\n2025-01-02\t\t\"007\"\n",
        "ts, home_city, amount\n2025-01-01, \"Köln, Deutz\", 1.50\n2025-01-02, , 007\n");
  }

  @ParameterizedTest
  @MethodSource("savedTables")
  void readsTablesAsPeopleSaveThem(String table) {
    assertThat(read(table.getBytes(UTF_8), InputOptions.DEFAULTS, COLUMNS)).isEqualTo(EVENTS);
  }

  @Test
  void findsTheLayoutWithoutKnowingTheColumns() {
    String table = "Sales;;\n\nts;home_city;amount\n2025-01-01;Köln, Deutz;1.50\n2025-01-02;;007\n";
    assertThat(read(table.getBytes(UTF_8), InputOptions.DEFAULTS, List.of())).isEqualTo(EVENTS);
  }

  @Test
  void keepsBackticksThatAreTheValueOfATablesOnlyColumn() {
    List<ExpectedColumn> text = List.of(new ExpectedColumn("text", false, false));
    assertThat(read("text\na\n```\n".getBytes(UTF_8), InputOptions.DEFAULTS, text))
        .containsExactly("{\"text\":\"a\"}", "{\"text\":\"```\"}");
  }

  @Test
  void matchesHeadersInAnyCase() {
    assertThat(read(CLEAN.replace("ts,home_city,amount", " TS ,Home City,AMOUNT")))
        .isEqualTo(EVENTS);
  }

  @Test
  void readsGzipAndOtherEncodings() throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(zipped)) {
      out.write(CLEAN.getBytes(UTF_16));
    }
    assertThat(read(zipped.toByteArray(), InputOptions.DEFAULTS, COLUMNS)).isEqualTo(EVENTS);
    assertThatThrownBy(
            () -> read(Arrays.copyOf(zipped.toByteArray(), 40), InputOptions.DEFAULTS, COLUMNS))
        .hasMessageContaining("cut short");

    byte[] latin = CLEAN.getBytes(ISO_8859_1);
    assertThatThrownBy(() -> read(latin, InputOptions.DEFAULTS, COLUMNS))
        .hasMessageContaining("--encoding");
    assertThat(read(latin, new InputOptions(null, ISO_8859_1, null, null, null, false), COLUMNS))
        .isEqualTo(EVENTS);
  }

  @Test
  void readsDecimalCommasAndNullTextOnlyWhenTold() {
    String table = "ts;home_city;amount\nx;NA;1.234,50\n";
    assertThatThrownBy(() -> read(table))
        .hasMessageContainingAll("line 2", "1.234,50", "--decimal-comma");
    assertThat(
            read(
                table.getBytes(UTF_8),
                new InputOptions(null, UTF_8, null, null, "NA", true),
                COLUMNS))
        .containsExactly("{\"ts\":\"x\",\"amount\":\"1234.50\"}");
  }

  @Test
  void namesTheLineAndTheCause() {
    assertThatThrownBy(() -> read(CLEAN + "a,b,1,2\n"))
        .hasMessageContainingAll("line 4", "4 fields");
    assertThatThrownBy(() -> read(CLEAN + "a,\"b,1\nc,d,2\n"))
        .hasMessageContainingAll("line 4", "quote");
    assertThatThrownBy(() -> read("ts,amount,amount\n"))
        .hasMessageContaining("two columns are named amount");
    assertThatThrownBy(() -> read("2025-01-01,Bonn,1\n")).hasMessageContaining("no column ts");
    assertThatThrownBy(() -> read("[\n{\"a\":1},\n{\"a\""))
        .hasMessageContainingAll("line 3", "not valid JSON");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"a\":1.50}\n{\"a\":[1e2]}",
        "\uFEFF\r\n{\"a\":1.50}\r\n\r\n{\"a\":[1e2]}\r\n",
        "[{\"a\": 1.50}, {\"a\": [1e2]}]",
        "[\n  {\n    \"a\": 1.50\n  },\n  {\"a\": [1e2]}\n]\n",
        "{\n  \"a\": 1.50\n}\n{\n  \"a\": [1e2]\n}\n"
      })
  void readsJsonInEachLayoutAndKeepsTheTextOfNumbers(String json) {
    assertThat(read(json)).containsExactly("{\"a\":1.50}", "{\"a\":[1e2]}");
  }

  @Test
  void passesBrokenLinesOnForTheCubeToReject() {
    assertThat(read("{\"a\":\nnonsense\n{}")).containsExactly("{\"a\":", "nonsense", "{}");
    assertThat(read("")).isEmpty();
  }

  /** Long enough for faults to fall on both sides of every buffer's edge. */
  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void goesOnAfterEachMalformedLine(String ending) {
    Random random = new Random(1);
    StringBuilder file = new StringBuilder("Sales" + ending + "ts,city,amount" + ending);
    List<String> expected = new ArrayList<>();
    for (int line = 3; line < 40_000; line++) {
      String row =
          switch (line > 10_000 && line < 30_000 ? 9 : random.nextInt(10)) {
            case 0 -> "t,Bonn, Germany," + line;
            case 1 -> "t,\"the \"old\" town\"," + line;
            case 2 -> "";
            case 3 -> "t,\"two" + ending + "lines" + ending + "\"," + line;
            default -> "t,5\" wide," + line;
          };
      if (!row.isEmpty()) {
        expected.add(line + (row.matches(".*(Bonn|old).*") ? " refused " + row : " read " + line));
      }
      line += row.contains("lines") ? 2 : 0;
      file.append(row).append(ending);
    }
    List<String> found = new ArrayList<>();
    try (InputText text =
        InputText.open(
            "sample", new ByteArrayInputStream(file.toString().getBytes(UTF_8)), UTF_8)) {
      EventFile events = EventFile.of(text, InputOptions.DEFAULTS, COLUMNS);
      while (found.size() < expected.size()) {
        try {
          String amount =
              new String(events.next(), UTF_8).replaceAll(".*\"amount\":\"(\\d+).*", "$1");
          found.add(events.line() + " read " + amount);
        } catch (MalformedRowException malformed) {
          found.add(events.line() + " refused " + new String(malformed.row(), UTF_8));
        }
      }
      assertThat(events.next()).isNull();
    }
    assertThat(found).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,\"b,1\nc,d,2\n",
        "a,\"b,1\nc,\"d\",2\n",
        "a,\"b,1\nc,d\",2,3\n",
        "a,\"say \"hi\"\nthere\",1\n"
      })
  void aFaultThatMayReachOtherLinesFailsTheFile(String rows) {
    assertThatThrownBy(() -> read(CLEAN + rows))
        .isExactlyInstanceOf(TidecubeException.class)
        .hasMessageContaining("line 4");
  }

  private static List<String> read(String text) {
    return read(text.getBytes(UTF_8), InputOptions.DEFAULTS, COLUMNS);
  }

  private static List<String> read(
      byte[] bytes, InputOptions options, List<ExpectedColumn> columns) {
    try (InputText text =
        InputText.open("sample", new ByteArrayInputStream(bytes), options.encoding())) {
      EventFile file = EventFile.of(text, options, columns);
      return Stream.generate(file::next)
          .takeWhile(Objects::nonNull)
          .map(event -> new String(event, UTF_8))
          .toList();
    }
  }
}
