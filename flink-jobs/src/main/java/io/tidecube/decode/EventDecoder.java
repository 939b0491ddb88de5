package io.tidecube.decode;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Expiry;
import io.tidecube.catalog.Tally;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.Encoding;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a cube's records into batches of columns. A record is checked whole before any of it is
 * added. One thread uses a decoder.
 */
public final class EventDecoder {
  static final int MAX_RECORD_BYTES = 64 << 20;
  private static final int MIN_EXPECTED_ROWS = 16;

  private final Cube cube;
  private final Clock clock;
  private final RecordFormat format;
  private final TimeReader times;
  private final boolean hasTime;
  private final Token timeToken;
  private final Slot timeSlot;
  private final Flattening flattening;
  private final Consumer<Slot> readForFilter = this::readForFilter;
  private final Slot[] declared;
  private final Slot[] kept;

  /** The keys, but for those that have proved to have many values. */
  private final Set<Field> coded = new HashSet<>();

  /** The time's sink, then one for each kept column. Empty between batches. */
  private ColumnSink[] sinks = {};

  private int expectedRows = MIN_EXPECTED_ROWS;
  private final Map<String, Long> rejectsByColumn = new HashMap<>();
  private long tallied;
  private int rows;
  private int pastRetention;
  private int filtered;
  private long latest;
  private long earliest;
  private long cutover = Long.MIN_VALUE;
  private boolean typedTimes;
  private @Nullable TimeRanges clip;

  /**
   * A decoder of JSON, as files are read. Each batch is joined to the lookups' rows when it begins.
   */
  public EventDecoder(Cube cube, Catalog catalog) {
    this(cube, Encoding.JSON, catalog.clock(), catalog);
  }

  /** For a cube with no lookup column. */
  public EventDecoder(Cube cube, Clock clock) {
    this(cube, Encoding.JSON, clock, null);
  }

  EventDecoder(Cube cube, Encoding encoding, Clock clock, @Nullable Catalog catalog) {
    format =
        switch (encoding.format()) {
          case JSON -> new JsonFormat();
          case CSV -> new CsvFormat(encoding);
          case AVRO -> new AvroFormat(encoding, System.getenv("TIDECUBE_REGISTRY_URL"));
        };
    this.cube = cube;
    this.clock = clock;
    times = new TimeReader(cube.time());
    hasTime = cube.time().declared();
    timeToken = format.tokenAt(cube.reading(cube.time().field()).path());
    timeSlot =
        new Slot(
            cube.time().field(), timeToken, new ValueReader(ColumnType.TIMESTAMP, times), false);
    declared =
        cube.columns().stream()
            .filter(field -> cube.flat().derivationOf(field).isEmpty())
            .map(this::slotOf)
            .toArray(Slot[]::new);
    flattening =
        new Flattening(
            cube, catalog, Stream.concat(Stream.of(timeSlot), Stream.of(declared)).toList(), times);
    Set<Field> needed = new HashSet<>(cube.storedFields());
    needed.addAll(cube.distinctFields());
    kept =
        cube.columns().stream()
            .filter(needed::contains)
            .map(flattening::slotOf)
            .toArray(Slot[]::new);
    cube.roots().forEach(root -> coded.addAll(root.keys()));
  }

  /** A decoder of the records of the cube's topic, which leaves out those before its cutover. */
  public static EventDecoder forTopic(Cube cube, Catalog catalog) {
    EventDecoder decoder =
        new EventDecoder(cube, cube.source().encoding(), catalog.clock(), catalog);
    Instant start = cube.source().cutover();
    decoder.cutover = start == null ? Long.MIN_VALUE : ColumnType.micros(start);
    return decoder;
  }

  /**
   * A decoder of the rows of files, as JSON.
   *
   * @param typedTimes whether an event's time may be in ISO 8601 whatever the cube's format
   */
  public static EventDecoder ofFiles(Cube cube, Catalog catalog, boolean typedTimes) {
    EventDecoder decoder = new EventDecoder(cube, catalog);
    decoder.typedTimes = typedTimes;
    return decoder;
  }

  /** Leaves out, and counts nowhere, the events whose floored time is not among these. */
  public void keepOnly(TimeRanges kept) {
    clip = kept.equals(TimeRanges.ALL) ? null : kept;
  }

  private Slot slotOf(Field field) {
    Cube.Reading reading = cube.reading(field);
    return new Slot(
        field,
        format.tokenAt(reading.path()),
        new ValueReader(field.type(), times),
        reading.onError() == Cube.OnError.SET_NULL);
  }

  /** Adds a record to the batch and gives null, or gives the reason why it was left out. */
  public @Nullable String add(byte[] record, int from, int to) {
    if (sinks.length == 0) {
      beginBatch();
    }
    if (to - from > MAX_RECORD_BYTES) {
      return rejected(
          Tally.UNREADABLE, "The record is longer than " + MAX_RECORD_BYTES + " bytes.");
    }
    try {
      format.scan(record, from, to);
      if (flattening.leavesOut(readForFilter)) {
        filtered++;
        return null;
      }
    } catch (Refusal unreadable) {
      return rejected(Tally.UNREADABLE, unreadable.why());
    }
    if (timeToken.kind == Token.Kind.NULL && hasTime) {
      String path = String.join(".", cube.reading(cube.time().field()).path());
      return rejected(
          cube.time().field().name(), "The event has no time: " + path + " is missing or null.");
    }
    long time;
    try {
      time = eventTime();
    } catch (Refusal unfit) {
      return rejection(cube.time().field(), timeToken, unfit);
    }
    if (time < cutover) {
      filtered++;
      return null;
    }
    timeSlot.value.number = time;
    String rejection = readValues();
    if (rejection == null) {
      rejection = flattening.fill();
    }
    if (rejection == null) {
      append(time);
    }
    return rejection;
  }

  private void readForFilter(Slot slot) {
    if (slot.field.id() != Field.TIME_ID) {
      slot.isNull = slot.token.kind == Token.Kind.NULL;
      if (!slot.isNull) {
        slot.value.read(slot.token);
      }
    } else if (timeToken.kind == Token.Kind.NULL) {
      throw new Refusal("is missing");
    } else {
      slot.value.number = eventTime();
    }
  }

  private long eventTime() {
    if (!hasTime) {
      return 0;
    }
    long time =
        typedTimes && TimeReader.looksIso(timeToken)
            ? times.timestamp(timeToken)
            : times.eventTime(timeToken);
    if (time > latest) {
      throw new Refusal(
          "is %s, past the latest time allowed, %s. Check the producer's clock, and time.format"
              .formatted(ColumnType.instant(time), ColumnType.instant(latest)));
    }
    return time;
  }

  private @Nullable String readValues() {
    for (Slot slot : declared) {
      slot.isNull = slot.token.kind == Token.Kind.NULL;
      if (!slot.isNull) {
        try {
          slot.value.read(slot.token);
        } catch (Refusal unfit) {
          if (!slot.nullOnError) {
            return rejection(slot.field, slot.token, unfit);
          }
          slot.isNull = true;
        }
      }
    }
    return null;
  }

  private void append(long time) {
    if (time < earliest) {
      pastRetention++;
      return;
    }
    long floored = times.floor(time);
    if (clip != null && !clip.contains(floored)) {
      return;
    }
    sinks[0].add(floored);
    for (int i = 0; i < kept.length; i++) {
      if (kept[i].isNull) {
        sinks[i + 1].addNull();
      } else {
        sinks[i + 1].add(kept[i].value);
      }
    }
    flattening.accepted();
    for (Slot slot : declared) {
      slot.nulls += slot.isNull ? 1 : 0;
    }
    tallied++;
    rows++;
  }

  private String rejection(Field field, Token token, Refusal unfit) {
    return rejected(field.name(), field.name() + ": " + token.quoted() + " " + unfit.why() + ".");
  }

  private String rejected(String column, String reason) {
    rejectsByColumn.merge(column, 1L, Long::sum);
    return reason;
  }

  /** What was decoded since the last call. */
  public Tally tally() {
    Map<String, Long> nulls = new HashMap<>();
    for (Slot slot : declared) {
      nulls.put(slot.field.name(), slot.nulls);
      slot.nulls = 0;
    }
    Tally tally = new Tally(tallied, Map.copyOf(rejectsByColumn), nulls);
    rejectsByColumn.clear();
    tallied = 0;
    return tally;
  }

  private void beginBatch() {
    flattening.beginBatch();
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    latest = ColumnType.micros(now.plus(cube.time().maxAhead()));
    earliest = Expiry.horizon(cube, now);
    sinks = new ColumnSink[kept.length + 1];
    sinks[0] = new ColumnSink(ColumnType.TIMESTAMP, true, expectedRows);
    for (int i = 0; i < kept.length; i++) {
      Field field = kept[i].field;
      sinks[i + 1] =
          new ColumnSink(field.type(), coded.contains(field), expectedRows, kept[i].usualBytes);
    }
  }

  /** Ends the batch. The next record starts another. */
  public Decoded finish() {
    Map<Integer, Column> values = new HashMap<>();
    for (int i = 0; i < sinks.length; i++) {
      values.put(i == 0 ? Field.TIME_ID : kept[i - 1].field.id(), sinks[i].build());
    }
    for (int i = 0; i < kept.length && rows > 0; i++) {
      kept[i].usualBytes = sinks[i + 1].usualBytes();
      if (sinks[i + 1].seldomRepeats()) {
        coded.remove(kept[i].field);
      }
    }
    Decoded decoded =
        flattening.finish(new Events(rows, values, Map.of()), pastRetention, filtered);
    // Under load, a short batch is followed by full ones again.
    expectedRows = Math.max(rows + MIN_EXPECTED_ROWS, expectedRows - expectedRows / 8);
    sinks = new ColumnSink[0];
    rows = 0;
    pastRetention = 0;
    filtered = 0;
    return decoded;
  }
}
