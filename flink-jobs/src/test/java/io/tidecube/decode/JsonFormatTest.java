package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Compares the scanner with the JDK's strict UTF-8 decoder followed by Jackson. */
class JsonFormatTest {
  private static final JsonMapper JACKSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();
  private static final String LONG_NAME = "a_name_of_over_sixteen_bytes";
  private static final List<List<String>> PATHS =
      List.of(
          List.of("a"),
          List.of("ab"),
          List.of("ż"),
          List.of("q\"q"),
          List.of(LONG_NAME),
          List.of("n"),
          List.of("n", "a"),
          List.of("n", "n", "ab"));
  private static final String[] NAMES = {
    "a", "ab", "abc", "n", "n", "ż", "\\u017c", "q\\\"q", "", LONG_NAME, LONG_NAME + "2"
  };
  private static final String[] SCALARS =
      "0 -0 12 -7.25 1e5 2E-3 0.5e+2 12345678901234567890123 true false null NaN".split(" ", -1);
  private static final String[] PIECES =
      "x|plain text here|\\n|\\\\|\\\"|\\u00e9|\\ud83d\\udc22|\\udc22|\\ud83d|é|€|🐢|}|,|\u007f"
          .split("\\|", -1);
  private static final byte[] NOISE = "\"\\{}[],:0-+.eu \t\n\0".getBytes(UTF_8);

  private final SplittableRandom random = new SplittableRandom(7);

  @Test
  void agreesWithJacksonOnValidAndDamagedRecords() {
    JsonFormat format = new JsonFormat();
    List<Token> tokens = PATHS.stream().map(format::tokenAt).toList();
    int valid = 0;
    int rounds = 40_000;
    for (int round = 0; round < rounds; round++) {
      byte[] record = object(0).getBytes(UTF_8);
      int length = round % 2 == 0 ? record.length : damage(record);
      JsonNode expected = oracle(record, length);
      String shown = new String(record, 0, length, UTF_8);
      boolean scanned = true;
      try {
        format.scan(record, 0, length);
      } catch (Refusal refusal) {
        scanned = false;
      }
      assertThat(scanned).as("%s", shown).isEqualTo(expected != null);
      valid += scanned ? 1 : 0;
      for (int i = 0; scanned && i < PATHS.size(); i++) {
        JsonNode node = expected;
        for (String name : PATHS.get(i)) {
          node = member(node, name);
        }
        assertThat(describe(tokens.get(i)))
            .as("%s in %s", PATHS.get(i), shown)
            .isEqualTo(describe(node));
      }
    }
    assertThat(valid).isBetween(rounds / 2, rounds * 3 / 4);
  }

  @Test
  void findsFieldsAmongMoreNamesThanItRemembers() {
    JsonFormat format = new JsonFormat();
    Token token = format.tokenAt(List.of("wanted"));
    for (int i = 0; i < 10_000; i++) {
      byte[] record =
          "{\"k%d\":0,\"%s\":%d}".formatted(i, i < 9000 ? "wanted" : "WANTED", i).getBytes(UTF_8);
      format.scan(record, 0, record.length);
      assertThat(token.text()).isEqualTo(Integer.toString(i));
    }
  }

  private static JsonNode member(JsonNode object, String name) {
    return object.properties().stream()
        .filter(member -> !object.has(name) && member.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(object.path(name));
  }

  private static JsonNode oracle(byte[] record, int length) {
    try {
      JsonNode node =
          JACKSON.readTree(
              UTF_8.newDecoder().decode(ByteBuffer.wrap(record, 0, length)).toString());
      return node.isObject() ? node : null;
    } catch (IOException invalid) {
      return null;
    }
  }

  private static String describe(Token token) {
    return switch (token.kind) {
      case NULL, OTHER -> token.kind.name();
      case NUMBER -> number(Double.parseDouble(token.text()));
      case TEXT, TIME, BOOLEAN -> token.kind + token.text();
    };
  }

  private static String describe(JsonNode node) {
    if (node.isNull() || node.isMissingNode()) {
      return "NULL";
    }
    if (node.isNumber()) {
      return number(node.doubleValue());
    }
    if (node.isContainerNode() || !UTF_8.newEncoder().canEncode(node.asText())) {
      return "OTHER";
    }
    return (node.isBoolean() ? "BOOLEAN" : "TEXT") + node.asText();
  }

  private static String number(double value) {
    return Double.isFinite(value) ? "NUMBER" + (value + 0.0) : "OTHER";
  }

  /** Changes a byte or cuts the record short, and gives its length. */
  private int damage(byte[] record) {
    int at = random.nextInt(record.length);
    switch (random.nextInt(4)) {
      case 0 -> {
        return at;
      }
      case 1 -> record[at] = (byte) random.nextInt(256);
      default -> record[at] = NOISE[random.nextInt(NOISE.length)];
    }
    return record.length;
  }

  private String object(int depth) {
    return list("{", "}", () -> '"' + any(NAMES) + '"' + blank() + ':' + blank() + value(depth));
  }

  private String value(int depth) {
    return switch (random.nextInt(depth < 3 ? 7 : 4)) {
      case 0, 1 -> any(SCALARS);
      case 2, 3 ->
          Stream.generate(() -> any(PIECES))
              .limit(random.nextInt(5))
              .collect(Collectors.joining("", "\"", "\""));
      case 4 -> list("[", "]", () -> value(depth + 1));
      default -> object(depth + 1);
    };
  }

  private String list(String open, String close, Supplier<String> item) {
    return Stream.generate(() -> blank() + item.get() + blank())
        .limit(random.nextInt(5))
        .collect(Collectors.joining(",", open, blank() + close));
  }

  private String blank() {
    return random.nextInt(8) == 0 ? any(new String[] {" ", "\r\n", "\t"}) : "";
  }

  private String any(String[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
