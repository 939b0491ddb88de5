package io.tidecube.measure;

import java.util.Arrays;

/** A count for each bucket of a {@link Distribution}, in pages that are made on first use. */
final class BucketCounts {
  private static final int PAGE_BITS = 8;
  private static final int PAGE_BUCKETS = 1 << PAGE_BITS;

  private final long[][] pages = new long[(Distribution.BUCKETS >> PAGE_BITS) + 1][];
  private int pageCount;

  void add(int bucket, long count) {
    long[] page = pages[bucket >>> PAGE_BITS];
    if (page == null) {
      page = new long[PAGE_BUCKETS];
      pages[bucket >>> PAGE_BITS] = page;
      pageCount++;
    }
    page[bucket & (PAGE_BUCKETS - 1)] += count;
  }

  void addAll(BucketCounts other) {
    other.toDistribution().forEach(this::add);
  }

  Distribution toDistribution() {
    int[] buckets = new int[pageCount * PAGE_BUCKETS];
    long[] counts = new long[buckets.length];
    int size = 0;
    for (int page = 0; page < pages.length; page++) {
      for (int i = 0; pages[page] != null && i < PAGE_BUCKETS; i++) {
        buckets[size] = page << PAGE_BITS | i;
        counts[size] = pages[page][i];
        size += counts[size] == 0 ? 0 : 1;
      }
    }
    return new Distribution(Arrays.copyOf(buckets, size), Arrays.copyOf(counts, size));
  }

  long retainedBytes() {
    return (long) pages.length * Integer.BYTES + (long) pageCount * PAGE_BUCKETS * Long.BYTES;
  }
}
