package io.tidecube.measure;

import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Ints;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.kernel.GroupedRows;
import java.util.Arrays;
import java.util.List;

/** Builds a {@link Distribution} per group. An entry is a bucket above a small count. */
final class PercentileAccumulator extends GrowingAccumulator<BucketCounts> {
  private static final int LIST_LIMIT = 1024;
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
      long count = (stored >>> Distribution.BUCKET_BITS) + 1L;
      if (count == Distribution.LONG_COUNT) {
        count = Ints.pair(state, at + Integer.BYTES);
        at += Long.BYTES;
      }
      add(group, bucket, count);
    }
  }

  @Override
  void mergeShortStates(int[] groups, int[] stored, int count) {
    for (int i = 0, bucket = 0; i < count; i++) {
      int first = groups[i] >> 31;
      int group = groups[i] ^ first;
      bucket =
          ((bucket & ~first) + (Distribution.ONE_BUCKET & first) + stored[i])
              & Distribution.BUCKET_MASK;
      long values = (stored[i] >>> Distribution.BUCKET_BITS) + 1L;
      if (values == Distribution.LONG_COUNT) {
        values = Integer.toUnsignedLong(stored[i + 1]) | (long) stored[i + 2] << Integer.SIZE;
        i += 2;
      }
      add(group, bucket, values);
    }
  }

  private void add(int group, int bucket, long count) {
    if (count <= MAX_LISTED_COUNT && staysList(group, 1)) {
      put(group, entry(bucket, (int) count));
    } else {
      fullForm(group).add(bucket, count);
    }
  }

  @Override
  BucketCounts newFullForm() {
    return new BucketCounts();
  }

  @Override
  void addTo(BucketCounts full, int entry) {
    full.add(bucket(entry), count(entry));
  }

  @Override
  void addAll(BucketCounts full, BucketCounts other) {
    full.addAll(other);
  }

  @Override
  long bytesOf(BucketCounts full) {
    return full.retainedBytes();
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
  void writeFull(BucketCounts full, ByteWriter out) {
    finishFull(full).write(out);
  }

  @Override
  Distribution finishList(int[] entries, int from, int to) {
    return new Distribution(
        Arrays.stream(entries, from, to).map(PercentileAccumulator::bucket).toArray(),
        Arrays.stream(entries, from, to).mapToLong(PercentileAccumulator::count).toArray());
  }

  @Override
  Distribution finishFull(BucketCounts full) {
    return full.toDistribution();
  }
}
