package io.tidecube.measure;

import io.tidecube.column.ByteWriter;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * How many values fell in each of a fixed set of logarithmic buckets: DDSketch (Masson, Rim and
 * Lee, 2019), with no collapsing. Every percentile is within 1% of the true one, and merging loses
 * nothing. A tenfold range of values takes 117 buckets.
 */
public final class Distribution {
  private static final double ACCURACY = 0.0099;
  private static final double LOG_GAMMA = StrictMath.log((1 + ACCURACY) / (1 - ACCURACY));

  /** More buckets than lie between 1 and either end of the doubles. */
  private static final int REACH = 38_000;

  private static final int ZERO_BUCKET = 2 * REACH;

  /** The bucket of the number 1, near which most data lies. */
  static final int ONE_BUCKET = ZERO_BUCKET + REACH;

  static final int BUCKETS = 2 * ZERO_BUCKET;
  static final int BUCKET_BITS = 18;
  static final int BUCKET_MASK = (1 << BUCKET_BITS) - 1;
  static final int LONG_COUNT = 1 << (Integer.SIZE - BUCKET_BITS);

  private final int[] buckets;
  private final long[] counts;

  /** Takes buckets in ascending order. */
  Distribution(int[] buckets, long[] counts) {
    this.buckets = buckets;
    this.counts = counts;
  }

  /** Buckets are never negative, and ascend with their values. */
  static int bucketOf(double value) {
    if (value == 0) {
      return ZERO_BUCKET;
    }
    int distance = REACH + (int) Math.ceil(Math.log(Math.abs(value)) / LOG_GAMMA);
    return value > 0 ? ZERO_BUCKET + distance : ZERO_BUCKET - distance;
  }

  private static double valueOf(int bucket) {
    int exponent = Math.abs(bucket - ZERO_BUCKET) - REACH;
    double magnitude = StrictMath.exp(exponent * LOG_GAMMA + StrictMath.log(1 - ACCURACY));
    return Integer.signum(bucket - ZERO_BUCKET) * Math.min(magnitude, Double.MAX_VALUE);
  }

  /** The first value at or above the given fraction of all values, or null if there are none. */
  public @Nullable Double percentile(double fraction) {
    long rank = Math.max(1, (long) Math.ceil(fraction * (double) Arrays.stream(counts).sum()));
    for (int i = 0; i < buckets.length; i++) {
      rank -= counts[i];
      if (rank <= 0) {
        return valueOf(buckets[i]);
      }
    }
    return null;
  }

  /** Takes a bucket and its count. */
  interface Buckets {
    void accept(int bucket, long count);
  }

  void forEach(Buckets consumer) {
    for (int i = 0; i < buckets.length; i++) {
      consumer.accept(buckets[i], counts[i]);
    }
  }

  void write(ByteWriter out) {
    int previous = ONE_BUCKET;
    for (int i = 0; i < buckets.length; i++) {
      writeBucket(buckets[i] - previous, counts[i], out);
      previous = buckets[i];
    }
  }

  /** One int: the count less one, above the gap. A count too large for that follows as a long. */
  static void writeBucket(int gap, long count, ByteWriter out) {
    out.writeFixed(
        (Math.min(count, LONG_COUNT) - 1) << BUCKET_BITS | (gap & BUCKET_MASK), Integer.BYTES);
    if (count >= LONG_COUNT) {
      out.writeFixed(count, Long.BYTES);
    }
  }
}
