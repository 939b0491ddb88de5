package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Gap;
import io.tidecube.catalog.QueryHistory;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.Rejects;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.compactor.planner.CuboidPlan;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.ingestion.IngestionStatus;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Level;
import io.tidecube.segment.Part;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How the API describes a cube and what it holds. */
final class CubeJson {
  private CubeJson() {}

  static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static @Nullable String time(@Nullable Instant instant) {
    return instant == null ? null : instant.truncatedTo(ChronoUnit.MILLIS).toString();
  }

  static ObjectNode status(CubeSnapshot cube, IngestionStatus stream) {
    RecordCounts counts = cube.counts();
    ObjectNode json =
        Call.JSON
            .createObjectNode()
            .put("name", cube.name())
            .put("topic", topic(cube.cube()))
            .put("format", word(cube.cube().source().encoding().format()))
            .put("state", word(stream.state()))
            .put("error", stream.error())
            .put("accepted", counts.accepted())
            .put("rejected", counts.rejected())
            .put("tombstones", counts.tombstones())
            .put("filtered", counts.filtered())
            .put("past_retention", counts.pastRetention())
            .put("lag", stream.lag())
            .put("lag_seconds", stream.lagSeconds())
            .put("last_commit", time(cube.progress().lastCommit()))
            .put("bytes", cube.bytes());
    ObjectNode unmatched = json.putObject("unmatched");
    cube.cube()
        .flat()
        .joins()
        .keySet()
        .forEach(
            field ->
                unmatched.put(field.name(), counts.unmatched().getOrDefault(field.name(), 0L)));
    ObjectNode segments = json.putObject("segments");
    for (Level level : Level.values()) {
      segments.put(level.toString(), segmentsAt(cube, level));
    }
    ObjectNode offsets = json.putObject("offsets");
    cube.progress()
        .offsets()
        .forEach((partition, offset) -> offsets.put(partition.toString(), offset));
    ArrayNode gaps = json.putArray("gaps");
    for (Gap gap : cube.progress().gaps()) {
      gaps.addObject()
          .put("partition", gap.partition())
          .put("from", gap.from())
          .put("to", gap.to())
          .put("reason", gap.reason())
          .put("accepted_at", time(gap.acceptedAt()));
    }
    return json;
  }

  static @Nullable String topic(Cube cube) {
    return cube.source().hasTopic() ? cube.source().topic() : null;
  }

  static long segmentsAt(CubeSnapshot cube, Level level) {
    return cube.segments().stream().filter(segment -> segment.level() == level).count();
  }

  /** Any time column is the first. */
  static ObjectNode columns(Cube cube) {
    ObjectNode json = Call.JSON.createObjectNode();
    ArrayNode columns = json.putArray("columns");
    for (Field field : cube.visibleFields()) {
      ObjectNode column =
          columns.addObject().put("name", field.name()).put("type", field.type().toString());
      usesOf(field, cube).forEachOrdered(column.putArray("uses")::add);
      ArrayNode path = column.putArray("path");
      if (cube.flat().derivationOf(field).isEmpty()) {
        cube.reading(field).path().forEach(path::add);
      }
    }
    return json;
  }

  /** The parts that a column plays, in the cube file's words. */
  private static Stream<String> usesOf(Field field, Cube cube) {
    return Stream.of(
            Stream.of("time").filter(use -> field.equals(cube.time().field())),
            Stream.of("dimension").filter(use -> cube.dimensions().contains(field)),
            cube.measures().stream()
                .filter(measure -> measure.inputs().contains(field))
                .map(measure -> word(measure.kind())),
            cube.topNs().stream()
                .filter(top -> top.counter().counterKey().contains(field))
                .map(top -> "top_n"))
        .flatMap(uses -> uses)
        .distinct();
  }

  static ObjectNode segments(CubeSnapshot cube, boolean withCuboids) {
    Cube.Time time = cube.cube().time();
    DateTimeFormatter times = DateTimeFormatter.ISO_OFFSET_DATE_TIME.withZone(time.zone());
    LongFunction<@Nullable String> text =
        micros -> time.declared() ? times.format(ColumnType.instant(micros)) : null;
    ObjectNode json = Call.JSON.createObjectNode().put("zone", time.zone().getId());
    ArrayNode segments = json.putArray("segments");
    for (Segment segment : cube.segments()) {
      ObjectNode item =
          segments
              .addObject()
              .put("id", segment.id())
              .put("level", segment.level().toString())
              .put("min_time", text.apply(segment.minTime()))
              .put("max_time", text.apply(segment.maxTime()))
              .put("end_time", text.apply(time.grain().next(segment.maxTime(), time.zone())))
              .put("events", segment.events())
              .put("bytes", segment.bytes());
      if (withCuboids) {
        ArrayNode cuboids = item.putArray("cuboids");
        for (Part part : segment.parts()) {
          cuboids.add(
              cuboid(part.cuboid(), part.rows(), part.file().bytes())
                  .put("file", part.file().path()));
        }
      }
    }
    return json;
  }

  static ObjectNode cuboids(List<CuboidUse> uses) {
    ObjectNode json = Call.JSON.createObjectNode();
    ArrayNode cuboids = json.putArray("cuboids");
    for (CuboidUse use : uses) {
      cuboids.add(
          cuboid(use.cuboid(), use.rows(), use.bytes())
              .put("role", word(use.role()))
              .put("segments", use.segments())
              .put("hits", use.hits()));
    }
    return json;
  }

  static ObjectNode plan(CuboidPlan plan, List<QueryHistory.Entry> history) {
    ObjectNode json =
        Call.JSON
            .createObjectNode()
            .put("budget_bytes", plan.budgetBytes())
            .put("bytes", plan.choices().stream().mapToLong(CuboidPlan.Choice::bytes).sum());
    ArrayNode cuboids = json.putArray("cuboids");
    for (CuboidPlan.Choice choice : plan.choices()) {
      ObjectNode cuboid = cuboid(choice.cuboid(), choice.rows(), choice.bytes());
      history.stream()
          .filter(entry -> choice.serves().contains(entry.need()))
          .map(QueryHistory.Entry::sampleSql)
          .distinct()
          .forEachOrdered(cuboid.putArray("helps")::add);
      cuboids.add(cuboid);
    }
    return json;
  }

  private static ObjectNode cuboid(Cuboid cuboid, long rows, long bytes) {
    ObjectNode json = Call.JSON.createObjectNode().put("time", cuboid.level().toString());
    cuboid.keys().stream().map(Field::name).forEachOrdered(json.putArray("dimensions")::add);
    cuboid.measures().stream()
        .map(Measure::toString)
        .forEachOrdered(json.putArray("measures")::add);
    return json.put("rows", rows).put("bytes", bytes);
  }

  static ObjectNode rejects(List<Rejects.Entry> entries) {
    ObjectNode json = Call.JSON.createObjectNode();
    ArrayNode rejects = json.putArray("rejects");
    for (Rejects.Entry entry : entries) {
      Reject reject = entry.reject();
      ObjectNode item =
          rejects
              .addObject()
              .put("number", entry.number())
              .put("time", time(entry.committedAt()))
              .put("reason", reject.reason());
      if (reject.file() == null) {
        putBytes(
            item.put("partition", reject.partition()).put("offset", reject.offset()),
            "key",
            reject.key());
      } else {
        item.put("file", reject.file()).put("line", reject.offset());
      }
      putBytes(item, "record", reject.value());
    }
    return json;
  }

  /** As text, and also in Base64 where the text would lose something. */
  private static void putBytes(ObjectNode json, String name, byte @Nullable [] bytes) {
    String text = bytes == null ? null : new String(bytes, UTF_8);
    json.put(name, text);
    if (text != null && !Arrays.equals(text.getBytes(UTF_8), bytes)) {
      json.put(name + "_base64", bytes);
    }
  }
}
