package io.tidecube.propose;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.CubeFile;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.CsvTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes JSON events, and writes a cube file that fits them, with the reason for each choice. */
public final class Proposal {
  private static final int MAX_FIELDS = 500;
  private static final int MAX_DEPTH = 8;
  private static final int MAX_DIMENSIONS = 12;
  private static final int MAX_DIMENSION_VALUES = 1000;
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Map<List<String>, FieldProfile> fields = new LinkedHashMap<>();
  private final boolean decimalComma;
  private long events;

  /** With {@code decimalComma}, 1.234,5 is a number. */
  public Proposal(boolean decimalComma) {
    this.decimalComma = decimalComma;
  }

  /** What is not a JSON object is passed over. */
  public void add(byte[] event) {
    try {
      JsonNode object = JSON.readTree(event);
      if (object.isObject()) {
        events++;
        addMembers(List.of(), object);
      }
    } catch (IOException unreadable) {
      // It will be a reject, and says nothing about the columns.
    }
  }

  private void addMembers(List<String> path, JsonNode object) {
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      List<String> below = Stream.concat(path.stream(), Stream.of(member.getKey())).toList();
      if (member.getKey().isBlank()) {
        continue;
      }
      if (member.getValue().isObject() && below.size() < MAX_DEPTH) {
        addMembers(below, member.getValue());
      } else if (member.getValue().isValueNode()
          && !member.getValue().isNull()
          && (fields.size() < MAX_FIELDS || fields.containsKey(below))) {
        fields.computeIfAbsent(below, FieldProfile::new).add(text(member.getValue()));
      }
    }
  }

  private String text(JsonNode value) {
    String text = value.asText().strip();
    return decimalComma ? CsvTable.withDecimalPoint(text).orElse(text) : text;
  }

  /**
   * The cube file.
   *
   * @param topic null for a cube that is fed by files alone
   * @param timeFormat settles a time whose day and month could be either way round
   */
  public String write(String source, @Nullable String topic, @Nullable String timeFormat) {
    if (fields.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          source
              + " has no JSON objects or CSV rows to learn from. Check it, or write the cube file by hand.");
    }
    String name = identifier(source);
    Map<FieldProfile, String> names = columnNames();
    FieldProfile time =
        fields.values().stream()
            .filter(field -> timeRank(field) > 0)
            .max(Comparator.comparingInt(this::timeRank))
            .orElse(null);
    if (time == null && topic != null) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "No field of "
              + source
              + " looks like a time, which a cube on a topic needs. Have the producer send one, in ISO 8601 or as an epoch number.");
    }
    List<String> lines =
        new ArrayList<>(
            List.of(
                "# Proposed from "
                    + String.format(Locale.ROOT, "%,d", events)
                    + " events. Check it, then run: tidecube apply FILE",
                "name: " + scalar(name)));
    if (time != null) {
      lines.add(
          "source: {topic: "
              + scalar(topic == null ? name : topic)
              + "}"
              + (topic == null ? "  # remove this line if events will come only from files" : ""));
      lines.add("time:");
      lines.add("  column: " + scalar(requireNonNull(names.get(time))));
      lines.add("  format: " + scalar(timeFormat(time, timeFormat)));
      lines.add(
          "  grain: minute  # the finest time that queries can tell apart; a coarser one stores less");
      lines.add("  zone: UTC  # where days begin, and the zone of times that have no offset");
    } else {
      lines.add(
          "# No column looks like a time throughout, so this cube has none and takes only files.");
    }
    lines.add("columns:");
    names.forEach(
        (field, column) -> column(field, column, field.equals(time)).ifPresent(lines::add));
    names.remove(time);

    List<FieldProfile> dimensions =
        names.keySet().stream()
            .filter(field -> suitsDimension(field, name))
            .sorted(Comparator.comparingInt(FieldProfile::distinct))
            .limit(MAX_DIMENSIONS)
            .toList();
    lines.add("dimensions:  # to group and filter by: the columns with few values");
    names.keySet().stream()
        .filter(dimensions::contains)
        .forEach(field -> lines.add("  - " + scalar(requireNonNull(names.get(field)))));
    lines.add("measures:  # COUNT(*) is always there, and a sum also answers AVG and COUNT");
    names.forEach(
        (field, column) ->
            lines.addAll(dimensions.contains(field) ? List.of() : measures(field, column, name)));
    lines.add("# keep_raw: forever  # answers every other query too, from the events themselves");
    String file = String.join("\n", lines) + "\n";
    CubeFile.parse(file, null);
    return file;
  }

  /** A time in every event, with a time of day and a telling name, ranks highest. 0 is no time. */
  private int timeRank(FieldProfile field) {
    boolean named = field.hasNameOfTime();
    if (field.timeFormats().isEmpty()
        || (field.type().numeric() && !named)
        || field.values() * 2 < events) {
      return 0;
    }
    return 1
        + (field.values() == events ? 4 : 0)
        + (named ? 2 : 0)
        + (field.type().equals(ColumnType.DATE) ? 0 : 1);
  }

  private static String timeFormat(FieldProfile time, @Nullable String chosen) {
    List<String> formats = time.timeFormats();
    if (chosen == null && formats.size() > 1) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "The day and the month in "
              + String.join(".", time.path)
              + " could be either way round. Choose with --time-format '"
              + String.join("' or --time-format '", formats)
              + "'.");
    }
    return chosen == null ? formats.get(0) : chosen;
  }

  private Map<FieldProfile, String> columnNames() {
    Map<FieldProfile, String> names = new LinkedHashMap<>();
    for (FieldProfile field : fields.values()) {
      String base = identifier(String.join("_", field.path));
      String name = base;
      for (int copy = 2; names.containsValue(name); copy++) {
        name = base + "_" + copy;
      }
      names.put(field, name);
    }
    return names;
  }

  private static Optional<String> column(FieldProfile field, String name, boolean isTime) {
    List<String> settings = new ArrayList<>();
    if (field.path.size() > 1 || !field.path.get(0).equalsIgnoreCase(name)) {
      settings.add("path: " + field.path.stream().map(Proposal::scalar).toList());
    }
    if (isTime) {
      return settings.stream()
          .findFirst()
          .map(path -> "  " + scalar(name) + ": {type: timestamp, " + path + "}");
    }
    String note =
        (field.distinct() == FieldProfile.MAX_COUNTED_VALUES ? "over " : "")
            + String.format(Locale.ROOT, "%,d", field.distinct())
            + (field.distinct() == 1 ? " value" : " values");
    if (field.hasCommaNumbers()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          String.join(".", field.path)
              + " holds numbers with commas. If they mark decimals, use --decimal-comma. Otherwise save numbers without thousands separators.");
    }
    if (field.misfits() > 0) {
      settings.add("on_error: set_null");
      note += "; " + field.misfits() + " that are not of this type will be NULL";
    }
    note += field.spoiler().map(value -> "; text only because of values like " + value).orElse("");
    String type = field.type().toString();
    return Optional.of(
        "  "
            + scalar(name)
            + ": "
            + (settings.isEmpty()
                ? type
                : "{type: " + scalar(type) + ", " + String.join(", ", settings) + "}")
            + "  # "
            + note);
  }

  private static boolean is(NumberKind kind, FieldProfile field, String table) {
    return field.type().numeric() && NumberKind.of(field, table) == kind;
  }

  private static boolean suitsDimension(FieldProfile field, String table) {
    boolean few =
        field.distinct() <= MAX_DIMENSION_VALUES
            && (field.distinct() <= 50 || field.distinct() * 4L <= field.values());
    return few
        && !field.type().equals(ColumnType.TIMESTAMP)
        && (!field.type().numeric() || is(NumberKind.LABEL, field, table));
  }

  private static List<String> measures(FieldProfile field, String name, String table) {
    if (is(NumberKind.QUANTITY, field, table)) {
      return Stream.of("sum", "min", "max")
          .map(function -> "  - " + function + "(" + name + ")")
          .toList();
    }
    if (is(NumberKind.POSITION, field, table)) {
      return List.of(
          "  - min(" + name + ")  # it looks like a time or a place, which has no sum",
          "  - max(" + name + ")");
    }
    if (field.type().equals(ColumnType.DATE) || field.type().equals(ColumnType.TIMESTAMP)) {
      return List.of("  - min(" + name + ")", "  - max(" + name + ")");
    }
    return List.of(
        field.nearlyUnique()
            ? "  - approx_count_distinct("
                + name
                + ")  # nearly every event has its own, which an exact count would keep in memory"
            : "  - count_distinct("
                + name
                + ")"
                + (field.type().numeric()
                    ? "  # it looks like an identifier, which has no sum"
                    : ""));
  }

  /** A name that SQL takes without quotes. */
  private static String identifier(String text) {
    String plain =
        java.text.Normalizer.normalize(text, java.text.Normalizer.Form.NFD)
            .replaceAll("\\p{M}", "")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^a-z0-9]+", "_")
            .replaceAll("^_|_$", "");
    String name = plain.matches("[a-z].*") ? plain : "c_" + plain;
    return name.substring(0, Math.min(name.length(), 56));
  }

  private static String scalar(String text) {
    return text.matches("[A-Za-z_]\\w*") && !text.equalsIgnoreCase("null")
        ? text
        : new TextNode(text).toString();
  }
}
