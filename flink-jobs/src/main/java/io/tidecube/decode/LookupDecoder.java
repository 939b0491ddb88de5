package io.tidecube.decode;

import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cube.Lookup;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputFile;
import io.tidecube.input.InputOptions;
import io.tidecube.lookup.LookupRows;
import io.tidecube.sql.value.ValueErrors;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a lookup's rows by the rules for an event's values. One bad row refuses them all. */
public final class LookupDecoder {
  private final Lookup lookup;
  private final String name;
  private final String unit;
  private final RecordFormat format = new JsonFormat();
  private final List<Slot> slots = new ArrayList<>();
  private final List<ColumnSink> sinks = new ArrayList<>();
  private final LongArrayList lines = new LongArrayList();
  private long bytes;

  /** A file's rows, and what the user should know about how it was read. */
  public record Result(LookupRows rows, List<String> notes) {}

  private LookupDecoder(Lookup lookup, String name, String unit) {
    this.lookup = lookup;
    this.name = name;
    this.unit = unit;
    for (Field field : lookup.columns()) {
      Cube.Time iso =
          new Cube.Time(
              field, "iso", TimeLevel.MILLISECOND, ZoneOffset.UTC, Duration.ZERO, Instant.EPOCH);
      ValueReader reader = new ValueReader(field.type(), new TimeReader(iso));
      slots.add(new Slot(field, format.tokenAt(List.of(field.name())), reader, false));
      sinks.add(new ColumnSink(field.type(), false, 16));
    }
  }

  /** Reads CSV, JSON or Parquet. Every failure calls the file by the given name. */
  public static Result read(Lookup lookup, Path path, String name, InputOptions options) {
    List<ExpectedColumn> expected =
        lookup.columns().stream()
            .map(field -> new ExpectedColumn(field.name(), field.type().numeric(), true))
            .toList();
    try (InputFile file = InputFile.open(path, name, options, expected)) {
      LookupDecoder decoder = new LookupDecoder(lookup, name, file.typed() ? "row" : "line");
      for (byte[] record; (record = file.next()) != null; ) {
        decoder.add(record, file.line());
      }
      if (decoder.lines.isEmpty() && !file.typed() && file.line() == 0) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            name
                + " is empty. To remove all of a lookup's rows, load a CSV file with only its header.");
      }
      return decoder.finish(file.notes());
    }
  }

  private void add(byte[] record, long line) {
    try {
      format.scan(record, 0, record.length);
    } catch (Refusal unreadable) {
      throw invalid(line, unreadable.why());
    }
    for (Slot slot : slots) {
      ColumnSink sink = sinks.get(slot.field.id());
      bytes += slot.field.type().heldAsBytes() ? Integer.BYTES : Long.BYTES;
      if (slot.token.kind == Token.Kind.NULL) {
        if (lookup.key().contains(slot.field)) {
          throw invalid(
              line,
              "the key " + slot.field + " is empty or missing. Fill it in, or remove the row.");
        }
        sink.addNull();
        continue;
      }
      try {
        slot.value.read(slot.token);
      } catch (Refusal unfit) {
        throw invalid(
            line,
            "%s: %s %s. Correct it or the column's type, or if it stands for NULL in CSV, name it with --null."
                .formatted(slot.field, slot.token.quoted(), unfit.why()));
      }
      bytes += slot.value.bytes.length();
      sink.add(slot.value);
    }
    lines.add(line);
    if (lines.size() > LookupRows.MAX_ROWS || bytes > LookupRows.MAX_BYTES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          String.format(
              Locale.ROOT,
              "%s, %s %s: a lookup holds at most %,d rows and %s MiB of values. Declare fewer columns, or make it a cube.",
              name,
              unit,
              line,
              LookupRows.MAX_ROWS,
              LookupRows.MAX_BYTES >> 20));
    }
  }

  private Result finish(List<String> fileNotes) {
    List<PlainColumn> columns = sinks.stream().map(sink -> sink.build().plain()).toList();
    LookupRows rows =
        new LookupRows(
            lookup,
            columns,
            (row, earlier) ->
                invalid(
                    lines.getLong(row),
                    "duplicate key %s, which %s %s has too. Remove one of the rows, or add a column to the key."
                        .formatted(keyOf(columns, row), unit, lines.getLong(earlier))));
    List<String> notes = new ArrayList<>(fileNotes);
    for (Field field : lookup.columns()) {
      if (rows.size() > 0 && IntStream.range(0, rows.size()).allMatch(rows.column(field)::isNull)) {
        notes.add("No row has a value for " + field + ".");
      }
    }
    return new Result(rows, notes);
  }

  private String keyOf(List<PlainColumn> columns, int row) {
    return lookup.key().stream()
        .map(
            field ->
                field
                    + " = "
                    + ValueErrors.quote(
                        String.valueOf(columns.get(field.id()).box(field.type(), row))))
        .collect(Collectors.joining(", "));
  }

  private TidecubeException invalid(long line, String problem) {
    return new TidecubeException(
        ErrorCode.INVALID_VALUE, name + ", " + unit + " " + line + ": " + problem);
  }
}
