package io.tidecube.measure;

import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Ints;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.kernel.GroupedRows;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import java.util.Arrays;
import java.util.List;

/** Builds a {@link Distribution} per group. An entry is a bucket above a small count. */
final class PercentileAccumulator extends GrowingAccumulator<Int2LongOpenHashMap> {
  private static final int LIST_LIMIT = 256;
  private static final int COUNT_BITS = Integer.SIZE - 1 - Distribution.BUCKET_BITS;
  private static final int MAX_LISTED_COUNT = (1 << COUNT_BITS) - 1;

  private final ColumnType type;
  private final double unit;

  PercentileAccumulator(ColumnType type) {
    super(LIST_LIMIT);
    this.type = type;
    this.unit = Math.pow(10, -type.scale());
  }

  @Override
  public void add(List<Column> inputs, GroupedRows rows) {
    begin(rows);
    PlainColumn values = inputs.get(0).plain();
    for (int i = 0; i < rows.count(); i++) {
      if (!values.isNull(rows.row(i))) {
        put(rows.group(i), entry(Distribution.bucketOf(number(values, rows.row(i))), 1));
      }
    }
  }

  private double number(PlainColumn values, int row) {
    if (values instanceof BytesColumn bytes) {
      return ColumnType.wideValue(bytes.data(), bytes.offsets()[row]).doubleValue() * unit;
    }
    long held = ((LongColumn) values).values()[row];
    return type.kind() == ColumnType.Kind.DOUBLE ? ColumnType.toDouble(held) : (double) held * unit;
  }

  private static int entry(int bucket, int count) {
    return bucket << COUNT_BITS | count;
  }

  private static int bucket(int entry) {
    return entry >>> COUNT_BITS;
  }

  private static int count(int entry) {
    return entry & MAX_LISTED_COUNT;
  }

  @Override
  int combine(int entry, int next) {
    return bucket(entry) == bucket(next) && count(entry) + count(next) <= MAX_LISTED_COUNT
        ? entry + count(next)
        : -1;
  }

  @Override
  void mergeState(int group, byte[] state, int from, int to) {
    for (int at = from, bucket = Distribution.ONE_BUCKET; at < to; at += Integer.BYTES) {
      int stored = Ints.get(state, at);
      bucket = (bucket + stored) & Distribution.BUCKET_MASK;
      int count = (stored >>> Distribution.BUCKET_BITS) + 1;
      if (count <= MAX_LISTED_COUNT) {
        put(group, entry(bucket, count));
      } else if (count < Distribution.LONG_COUNT) {
        fullForm(group).addTo(bucket, count);
      } else {
        fullForm(group).addTo(bucket, Ints.pair(state, at + Integer.BYTES));
        at += Long.BYTES;
      }
    }
  }

  @Override
  Int2LongOpenHashMap newFullForm() {
    return new Int2LongOpenHashMap(LIST_LIMIT);
  }

  @Override
  void addTo(Int2LongOpenHashMap full, int entry) {
    full.addTo(bucket(entry), count(entry));
  }

  @Override
  void addAll(Int2LongOpenHashMap full, Int2LongOpenHashMap other) {
    other.forEach(full::addTo);
  }

  @Override
  long bytesOf(Int2LongOpenHashMap full) {
    return Math.max(full.size(), LIST_LIMIT) * 24L;
  }

  @Override
  void writeList(int[] entries, int from, int to, ByteWriter out) {
    int previous = Distribution.ONE_BUCKET;
    for (int i = from; i < to; i++) {
      Distribution.writeBucket(bucket(entries[i]) - previous, count(entries[i]), out);
      previous = bucket(entries[i]);
    }
  }

  @Override
  void writeFull(Int2LongOpenHashMap full, ByteWriter out) {
    finishFull(full).write(out);
  }

  @Override
  Distribution finishList(int[] entries, int from, int to) {
    return new Distribution(
        Arrays.stream(entries, from, to).map(PercentileAccumulator::bucket).toArray(),
        Arrays.stream(entries, from, to).mapToLong(PercentileAccumulator::count).toArray());
  }

  @Override
  Distribution finishFull(Int2LongOpenHashMap full) {
    int[] buckets = full.keySet().toIntArray();
    Arrays.sort(buckets);
    return new Distribution(buckets, Arrays.stream(buckets).mapToLong(full::get).toArray());
  }
}
