package io.tidecube.decode;

import io.tidecube.catalog.Expiry;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes a cube's records into batches of columns. A record is checked whole before any of it is
 * added. One thread uses a decoder.
 */
public final class EventDecoder {
  static final int MAX_RECORD_BYTES = 64 << 20;
  private static final int MIN_EXPECTED_ROWS = 16;

  /** A declared column, and its value in the current record. */
  private static final class Slot {
    final Field field;
    final Token token;
    final ValueReader value;
    final boolean nullOnError;
    boolean isNull;

    Slot(Field field, Token token, ValueReader value, boolean nullOnError) {
      this.field = field;
      this.token = token;
      this.value = value;
      this.nullOnError = nullOnError;
    }
  }

  private final Cube cube;
  private final Clock clock;
  private final RecordFormat format = new JsonFormat();
  private final TimeReader times;
  private final Token timeToken;
  private final Slot[] declared;
  private final Slot[] kept;
  private final Set<Field> keys = new HashSet<>();

  /** The time's sink, then one for each kept column. Empty between batches. */
  private ColumnSink[] sinks = {};

  private int expectedRows = MIN_EXPECTED_ROWS;
  private int rows;
  private int pastRetention;
  private long latest;
  private long earliest;

  public EventDecoder(Cube cube, Clock clock) {
    this.cube = cube;
    this.clock = clock;
    times = new TimeReader(cube.time());
    timeToken = format.tokenAt(cube.reading(cube.time().field()).path());
    declared = cube.columns().stream().map(this::slotOf).toArray(Slot[]::new);
    Set<Field> needed = new HashSet<>(cube.storedFields());
    needed.addAll(cube.distinctFields());
    kept = Stream.of(declared).filter(slot -> needed.contains(slot.field)).toArray(Slot[]::new);
    cube.roots().forEach(root -> keys.addAll(root.keys()));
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
      return "The record is longer than " + MAX_RECORD_BYTES + " bytes.";
    }
    try {
      format.scan(record, from, to);
    } catch (Refusal unreadable) {
      return unreadable.why();
    }
    if (timeToken.kind == Token.Kind.NULL) {
      String path = String.join(".", cube.reading(cube.time().field()).path());
      return "The event has no time: " + path + " is missing or null.";
    }
    long time;
    try {
      time = eventTime();
    } catch (Refusal unfit) {
      return rejection(cube.time().field(), timeToken, unfit);
    }
    String rejection = readValues();
    if (rejection == null) {
      append(time);
    }
    return rejection;
  }

  private long eventTime() {
    long time = times.eventTime(timeToken);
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
    sinks[0].add(times.floor(time));
    for (int i = 0; i < kept.length; i++) {
      if (kept[i].isNull) {
        sinks[i + 1].addNull();
      } else {
        sinks[i + 1].add(kept[i].value);
      }
    }
    rows++;
  }

  private static String rejection(Field field, Token token, Refusal unfit) {
    return field.name() + ": " + token.quoted() + " " + unfit.why() + ".";
  }

  private void beginBatch() {
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    latest = ColumnType.micros(now.plus(cube.time().maxAhead()));
    earliest = Expiry.horizon(cube, now);
    sinks = new ColumnSink[kept.length + 1];
    sinks[0] = new ColumnSink(ColumnType.TIMESTAMP, true, expectedRows);
    for (int i = 0; i < kept.length; i++) {
      Field field = kept[i].field;
      sinks[i + 1] = new ColumnSink(field.type(), keys.contains(field), expectedRows);
    }
  }

  /** Ends the batch. The next record starts another. */
  public Decoded finish() {
    Map<Integer, Column> values = new HashMap<>();
    for (int i = 0; i < sinks.length; i++) {
      values.put(i == 0 ? Field.TIME_ID : kept[i - 1].field.id(), sinks[i].build());
    }
    Decoded decoded = new Decoded(new Events(rows, values, Map.of()), pastRetention);
    // Under load, a short batch is followed by full ones again.
    expectedRows = Math.max(rows + MIN_EXPECTED_ROWS, expectedRows / 2);
    sinks = new ColumnSink[0];
    rows = 0;
    pastRetention = 0;
    return decoded;
  }
}
