package io.tidecube.measure;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps a {@link TopNCounter} cell per group. Besides events and its own states, it takes the exact
 * totals that a cube stores per key.
 */
public final class TopNAccumulator implements Accumulator {
  private static final int TRUNCATED = 1;
  private static final int NULL_TOTALS = 2;
  private static final int OVERFLOWED = 4;
  private static final int HEAD_FLAG_BITS = 3;
  private static final int VALUED = 1;
  private static final int HAS_SLACK = 2;

  private final Measure measure;
  private final ColumnType weightType;
  private final boolean floating;
  private final TopNSummary summary = new TopNSummary();
  private TopNKeys keys;
  private TopNCounter counter;

  TopNAccumulator(Measure measure) {
    this.measure = measure;
    List<Field> summed = measure.counterTotal().inputs();
    weightType = summed.isEmpty() ? ColumnType.BIGINT : summed.get(0).type();
    floating = weightType.equals(ColumnType.DOUBLE);
    keys = new TopNKeys(measure.counterKey());
    counter = new TopNCounter(floating);
  }

  @Override
  public void add(List<Column> inputs, GroupedRows rows) {
    int keyColumns = measure.counterKey().size();
    Column weights =
        inputs.size() > keyColumns
            ? inputs.get(keyColumns)
            : CodedColumn.constant(inputs.get(0).size(), new LongColumn(new long[] {1}));
    offer(
        inputs.subList(0, keyColumns),
        weights.plain(),
        rows,
        bytes -> ColumnType.wideValue(bytes, 0));
  }

  /**
   * Adds keys with the stored state of their {@link Measure#counterTotal()}. NULL totals are only
   * noted, since a query that ranks them first can find them in the stored totals.
   */
  public void addTotals(List<Column> key, List<Column> total, GroupedRows rows) {
    if (total.size() > 1
        && Arrays.stream(((LongColumn) CodedColumn.of(total.get(1)).dictionary()).values())
            .anyMatch(carry -> carry != 0)) {
      counter.overflow();
    }
    PlainColumn weights = total.get(0).plain();
    int[] valued = new int[rows.count()];
    int count = 0;
    for (int i = 0, noted = -1; i < rows.count(); i++) {
      if (!weights.isNull(rows.row(i))) {
        valued[count++] = i;
      } else if (rows.group(i) != noted) {
        noted = rows.group(i);
        counter.skipNullTotal(noted);
      }
    }
    offer(key, weights, rows.narrow(new Selection(valued, count)), BigInteger::new);
  }

  private void offer(
      List<Column> key, PlainColumn weights, GroupedRows rows, Function<byte[], BigInteger> wide) {
    int[] numbers = keys.numbersOf(key, rows.selection());
    for (int i = 0; i < numbers.length; i++) {
      int row = rows.row(i);
      if (weights.isNull(row)) {
        counter.offerNull(rows.group(i), numbers[i]);
      } else if (weights instanceof LongColumn longs) {
        counter.offer(rows.group(i), numbers[i], longs.values()[row]);
      } else {
        BigInteger weight =
            wide.apply((byte[]) requireNonNull(weights.box(ColumnType.BINARY, row)));
        if (weight.bitLength() >= Long.SIZE) {
          counter.overflow();
        }
        counter.offer(rows.group(i), numbers[i], weight.longValue());
      }
    }
  }

  @Override
  public void merge(List<Column> state, GroupedRows rows) {
    BytesColumn column = (BytesColumn) state.get(0).plain();
    for (int i = 0; i < rows.count(); i++) {
      ByteReader in = new ByteReader(column.data(), column.offsets()[rows.row(i)]);
      long head = in.readVarint();
      int entries = (int) (head >>> HEAD_FLAG_BITS);
      summary.reset(
          entries,
          (head & TRUNCATED) == 0
              ? Unlisted.NONE
              : new Unlisted(in.readVarint(), in.readVarint(), (head & NULL_TOTALS) != 0));
      summary.overflowed = (head & OVERFLOWED) != 0;
      for (int entry = 0; entry < entries; entry++) {
        int key = keys.read(in);
        long flags = in.readVarint();
        boolean valued = (flags & VALUED) != 0;
        boolean hasSlack = (flags & HAS_SLACK) != 0;
        summary.add(
            key,
            valued,
            valued ? in.readSigned() : 0,
            hasSlack ? in.readVarint() : 0,
            hasSlack ? in.readVarint() : 0);
      }
      counter.merge(rows.group(i), summary);
    }
  }

  @Override
  public void mergeFrom(Accumulator other, GroupedRows groups) {
    TopNAccumulator source = (TopNAccumulator) other;
    BytesColumn stored = source.keys.stored();
    int[] numbers = new int[stored.size()];
    Arrays.setAll(numbers, key -> keys.read(new ByteReader(stored.data(), stored.offsets()[key])));
    for (int i = 0; i < groups.count(); i++) {
      source.counter.summarize(groups.row(i), Integer.MAX_VALUE, summary);
      for (int entry = 0; entry < summary.size; entry++) {
        summary.keys[entry] = numbers[summary.keys[entry]];
      }
      counter.merge(groups.group(i), summary);
    }
  }

  @Override
  public List<Column> write(Selection groups) {
    BytesColumn.Builder column = new BytesColumn.Builder(groups.count());
    BytesColumn storedKeys = keys.stored();
    for (int i = 0; i < groups.count(); i++) {
      counter.summarize(groups.row(i), measure.parameter(), summary);
      writeSummary(storedKeys, column.out());
      column.endRow();
    }
    return List.of(column.build());
  }

  private void writeSummary(BytesColumn storedKeys, ByteWriter out) {
    Unlisted rest = summary.unlisted;
    out.writeVarint(
        (long) summary.size << HEAD_FLAG_BITS
            | (rest.any() ? TRUNCATED : 0)
            | (rest.nullTotals() ? NULL_TOTALS : 0)
            | (summary.overflowed ? OVERFLOWED : 0));
    if (rest.any()) {
      out.writeVarint(rest.above());
      out.writeVarint(rest.below());
    }
    for (int entry = 0; entry < summary.size; entry++) {
      int key = summary.keys[entry];
      out.write(storedKeys.data(), storedKeys.offsets()[key], storedKeys.offsets()[key + 1]);
      boolean hasSlack = summary.above(entry) != 0 || summary.below(entry) != 0;
      out.writeVarint((summary.valued[entry] ? VALUED : 0) | (hasSlack ? HAS_SLACK : 0));
      if (summary.valued[entry]) {
        out.writeSigned(summary.totals[entry]);
      }
      if (hasSlack) {
        out.writeVarint(summary.above(entry));
        out.writeVarint(summary.below(entry));
      }
    }
  }

  @Override
  public Leaders finish(int group) {
    TopNSummary whole = new TopNSummary();
    counter.summarize(group, Integer.MAX_VALUE, whole);
    return new Leaders(whole, floating, this::boxTotal, keys::box);
  }

  private Object boxTotal(long total) {
    if (measure.kind() == Measure.Kind.TOP_COUNT) {
      return total;
    }
    return floating ? ColumnType.DOUBLE.box(total) : BigDecimal.valueOf(total, weightType.scale());
  }

  @Override
  public void clear() {
    keys = new TopNKeys(measure.counterKey());
    counter = new TopNCounter(floating);
  }

  @Override
  public long retainedBytes() {
    return counter.retainedBytes() + keys.retainedBytes();
  }
}
