package io.tidecube.cube;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.Names;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a cube file. Every error is a {@link TidecubeException} that gives the line. */
public final class CubeFile {
  public static final int MAX_CHARACTERS = 1 << 20;
  static final int MAX_DIMENSIONS = 200;

  private static final List<String> TIME_FORMATS =
      List.of("iso", "epoch_seconds", "epoch_millis", "epoch_micros");
  private static final Duration DEFAULT_MAX_AHEAD = Duration.ofDays(366);
  private static final Instant DEFAULT_MIN_EPOCH = Instant.parse("1973-01-01T00:00:00Z");
  private static final Duration DEFAULT_REJECT_RETENTION = Duration.ofDays(30);

  private CubeFile() {}

  /**
   * Gives the cube that a file defines.
   *
   * @param previous the definition that this one follows. Its field ids carry over, and so does its
   *     order of dimensions and measures where only their order has changed.
   */
  public static Cube parse(String yamlOrJson, @Nullable Cube previous) {
    return parse(yamlOrJson, previous, List.of());
  }

  /** The name that a file declares, whatever else it holds. */
  public static String nameOf(String yamlOrJson) {
    Setting file = YamlReader.read(yamlOrJson);
    file.entries("a map with a name, a source and a time");
    return name(file.get("name"));
  }

  /** As {@link #parse(String, Cube)}, for a cube whose columns may come from these lookups. */
  public static Cube parse(String yamlOrJson, @Nullable Cube previous, List<Lookup> lookups) {
    Setting file =
        YamlReader.read(yamlOrJson)
            .withKeys(
                "name",
                "source",
                "time",
                "columns",
                "dimensions",
                "measures",
                "cuboids",
                "retention",
                "reject_retention",
                "keep_raw",
                "compaction");
    String name = name(file.get("name"));

    Setting time =
        file.get("time").withKeys("column", "format", "grain", "zone", "max_ahead", "min_epoch");
    if (!time.present()) {
      checkTimeless(file);
    }
    DeclaredColumns columns = new DeclaredColumns(time, file.get("columns"), previous, lookups);
    FlatTable flatTable =
        new DeclaredFlatTable(columns, lookups).read(file.get("source").get("filter"));
    Cube.Time timing = time(time, columns.time());
    Cube.Source source = source(file.get("source"), timing);
    DeclaredEncoding.checkFields(
        file.get("source"),
        source.encoding(),
        Stream.concat(Stream.of(columns.time()), columns.others().stream())
            .filter(field -> flatTable.derivationOf(field).isEmpty())
            .map(field -> requireNonNull(columns.readings().get(field.id())).path())
            .toList());
    List<Field> dimensions = columns.resolveAll(file.get("dimensions"));
    if (dimensions.size() > MAX_DIMENSIONS) {
      throw file.get("dimensions")
          .error("a cube has at most " + MAX_DIMENSIONS + " dimensions. Remove some.");
    }
    DeclaredMeasures measures = new DeclaredMeasures(file.get("measures"), columns);
    Setting keepRaw = file.get("keep_raw");

    return new Cube(
        name,
        source,
        timing,
        columns.others(),
        previous == null ? dimensions : inOrderOf(previous.dimensions(), dimensions),
        previous == null
            ? measures.measures()
            : inOrderOf(previous.measures(), measures.measures()),
        previous == null ? measures.topNs() : inOrderOf(previous.topNs(), measures.topNs()),
        new DeclaredCuboids(columns, dimensions, measures).read(file.get("cuboids")),
        columns.readings(),
        flatTable,
        new Cube.Retention(
            retention(file.get("retention"), null),
            retention(file.get("reject_retention"), DEFAULT_REJECT_RETENTION),
            keepRaw.is("none") ? Duration.ZERO : retention(keepRaw, Duration.ZERO)),
        compaction(file.get("compaction")),
        columns.nextId(),
        file.toJson().toString());
  }

  /** The file with the text of the Avro schema's file in place of its name, on the same line. */
  public static String withSchemaInlined(String yamlOrJson, UnaryOperator<String> readFile) {
    Setting schema = YamlReader.read(yamlOrJson).get("source").get("schema");
    if (!DeclaredEncoding.namesAFile(schema)) {
      return yamlOrJson;
    }
    String json = new TextNode(readFile.apply(schema.scalar())).toString();
    String[] lines = yamlOrJson.split("\\r\\n?|\\n", -1);
    lines[schema.line() - 1] =
        lines[schema.line() - 1].replaceFirst(
            "(?<=[:\\s])([\"']?)" + Pattern.quote(schema.scalar()) + "\\1",
            Matcher.quoteReplacement(json));
    return String.join("\n", lines);
  }

  private static <T> List<T> inOrderOf(List<T> previous, List<T> declared) {
    return Set.copyOf(previous).equals(Set.copyOf(declared)) ? previous : declared;
  }

  static String name(Setting name) {
    String wanted =
        "a SQL table's name: up to 63 letters, digits and underscores, and no digit first";
    if (!name.text(wanted).matches("[A-Za-z_][A-Za-z0-9_]{0,62}")) {
      throw name.mustBe(wanted);
    }
    return name.scalar();
  }

  private static void checkTimeless(Setting file) {
    if (file.get("source").get("topic").present()) {
      throw file.get("time").mustBe("a map such as {column: ts, grain: minute}");
    }
    for (String key : List.of("retention", "keep_raw")) {
      Setting kept = file.get(key);
      if (kept.present() && !kept.is("forever") && !kept.is("none")) {
        throw kept.error(
            "a cube with no time column cannot tell which events are old. Set "
                + key
                + " to forever, or add time: {column: ts, grain: day}.");
      }
    }
    if (file.get("columns")
        .entries("a map of names to types, such as {country: varchar}")
        .isEmpty()) {
      throw file.get("columns")
          .error(
              "a cube needs a time column, or other columns. Add time: {column: ts, grain: minute}, or columns.");
    }
  }

  private static Cube.Source source(Setting source, Cube.Time time) {
    source.withKeys(
        "topic", "format", "start", "filter", "fields", "separator", "schema", "registry");
    Setting topic = source.get("topic");
    String wanted =
        "a Kafka topic's name: up to 249 letters, digits, dots, underscores and hyphens";
    if (topic.present() && !topic.text(wanted).matches("(?!\\.\\.?$)[A-Za-z0-9._-]{1,249}")) {
      throw topic.mustBe(wanted);
    }
    Setting start = source.get("start");
    if (start.present() && !topic.present()) {
      throw start.error(
          "start says where in a topic the cube begins. Add the topic, or remove start.");
    }
    Instant cutover = start.scalar().matches("\\d{4}-.*") ? cutover(start, time) : null;
    return new Cube.Source(
        topic.scalar(),
        cutover != null
            ? Cube.Start.EARLIEST
            : start.orElse(Cube.Start.EARLIEST, set -> set.oneOf(List.of(Cube.Start.values()))),
        cutover,
        DeclaredEncoding.read(source));
  }

  private static Instant cutover(Setting start, Cube.Time time) {
    String text = start.scalar().strip().replace(' ', 'T');
    Instant cutover;
    try {
      var parsed =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.contains("T") ? text : text + "T00:00",
              ZonedDateTime::from,
              LocalDateTime::from);
      cutover =
          (parsed instanceof LocalDateTime local
                  ? local.atZone(time.zone())
                  : (ZonedDateTime) parsed)
              .toInstant();
    } catch (DateTimeException bad) {
      throw start.mustBe(
          "earliest, latest, or a time such as 2025-01-31 or 2025-01-31T09:00:00+01:00");
    }
    Instant floor = ColumnType.instant(time.grain().floor(ColumnType.micros(cutover), time.zone()));
    if (!floor.equals(cutover)) {
      throw start.error(
          "start cuts through a %s, the cube's grain. Use a time such as %s."
              .formatted(time.grain(), floor.atZone(time.zone()).toOffsetDateTime()));
    }
    return cutover;
  }

  private static Cube.Time time(Setting time, Field field) {
    return new Cube.Time(
        field,
        time.get("format").orElse("iso", CubeFile::timeFormat),
        !time.present()
            ? TimeLevel.DAY
            : time.get("grain")
                .oneOf(
                    List.of(
                        TimeLevel.MILLISECOND,
                        TimeLevel.SECOND,
                        TimeLevel.MINUTE,
                        TimeLevel.HOUR,
                        TimeLevel.DAY)),
        time.get("zone").orElse(ZoneId.of("UTC"), CubeFile::zone),
        time.get("max_ahead").orElse(DEFAULT_MAX_AHEAD, Setting::duration),
        time.get("min_epoch").orElse(DEFAULT_MIN_EPOCH, CubeFile::date));
  }

  private static String timeFormat(Setting format) {
    String wanted = String.join(", ", TIME_FORMATS) + ", or a pattern such as yyyy-MM-dd HH:mm:ss";
    String text = format.text(wanted);
    return TIME_FORMATS.stream()
        .filter(format::is)
        .findFirst()
        .orElseGet(() -> pattern(format, text, wanted));
  }

  /** A pattern must read back the date, and any hour, that it writes. */
  private static String pattern(Setting format, String text, String wanted) {
    try {
      DateTimeFormatter pattern = DateTimeFormatter.ofPattern(text, Locale.ENGLISH);
      ZonedDateTime sample = ZonedDateTime.of(2021, 11, 23, 17, 45, 56, 0, ZoneId.of("UTC"));
      var read = pattern.parse(pattern.format(sample));
      if (!sample.toLocalDate().equals(read.query(TemporalQueries.localDate()))) {
        throw format.error(
            "the pattern "
                + Setting.quoted(text)
                + " does not give a date. Use yyyy for the year, MM for the"
                + " month and dd for the day.");
      }
      if (text.replaceAll("'[^']*'", "").matches(".*[hKms].*")
          && read.query(TemporalQueries.localTime()) == null) {
        throw format.error(
            "the pattern "
                + Setting.quoted(text)
                + " does not give a time of day. Use HH for the hour, or hh with a.");
      }
      return text;
    } catch (IllegalArgumentException | DateTimeException bad) {
      throw format.error(
          "format must be %s, not %s (%s).%s"
              .formatted(
                  wanted,
                  Setting.quoted(text),
                  bad.getMessage(),
                  Names.didYouMean(text, TIME_FORMATS)));
    }
  }

  private static ZoneId zone(Setting zone) {
    String text = zone.text("a time zone such as UTC or Europe/Berlin").strip();
    Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
    try {
      return ZoneId.of(known.stream().filter(text::equalsIgnoreCase).findFirst().orElse(text));
    } catch (DateTimeException unknown) {
      throw zone.error(
          "unknown time zone %s.%s Use a name such as UTC or Europe/Berlin, or an offset such as +02:00."
              .formatted(Setting.quoted(text), Names.didYouMean(text, known)));
    }
  }

  private static Instant date(Setting date) {
    String wanted = "a date such as 1973-01-01";
    try {
      if (date.text(wanted).matches("\\d{4}-.*")) {
        return LocalDate.parse(date.scalar()).atStartOfDay(ZoneOffset.UTC).toInstant();
      }
    } catch (DateTimeException bad) {
      throw date.mustBe(wanted);
    }
    throw date.mustBe(wanted);
  }

  private static @Nullable Duration retention(Setting retention, @Nullable Duration fallback) {
    if (!retention.present()) {
      return fallback;
    }
    if (retention.is("forever")) {
      return null;
    }
    // Guessing wrong would delete data: 6m could be meant as months, and 0 as no limit.
    if (Setting.fold(retention.scalar()).matches("[\\d. ]+m *") || retention.duration().isZero()) {
      throw retention.mustBe("forever, or a length of time such as 12h or 400d");
    }
    return retention.duration();
  }

  private static CompactionSettings compaction(Setting compaction) {
    compaction.withKeys(
        "merge_count", "volatile_range", "seal_size", "rewrite_ratio", "year_level");
    CompactionSettings defaults = CompactionSettings.DEFAULT;
    return new CompactionSettings(
        compaction.get("merge_count").orElse(defaults.mergeCount(), count -> count.integer(2, 100)),
        compaction.get("volatile_range").orElse(defaults.volatileRange(), Setting::duration),
        compaction.get("seal_size").orElse(defaults.sealBytes(), Setting::bytes),
        compaction.get("rewrite_ratio").orElse(defaults.rewriteRatio(), Setting::share),
        compaction.get("year_level").orElse(defaults.yearLevel(), Setting::flag));
  }
}
