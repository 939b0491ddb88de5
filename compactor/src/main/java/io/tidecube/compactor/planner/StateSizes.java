package io.tidecube.compactor.planner;

import io.tidecube.measure.Measure;

/** Roughly how many stored bytes a measure's state takes in a cell of so many events. */
final class StateSizes {
  private static final double PERCENTILE_BUCKETS = 200;
  private static final double COUNTER_ENTRY_BYTES = 4.5;

  private StateSizes() {}

  /** Whether the state grows with the events, rather than being a number. */
  static boolean grows(Measure measure) {
    return switch (measure.kind()) {
      case COUNT, SUM, MIN, MAX -> false;
      case COUNT_DISTINCT, APPROX_COUNT_DISTINCT, PERCENTILE, TOP_SUM, TOP_COUNT -> true;
    };
  }

  /** Takes the size of the dictionary, for an exact distinct count. */
  static double bytes(Measure measure, double events, double distinctValues) {
    return switch (measure.kind()) {
      case COUNT, SUM -> 0.3 + log2(1 + events) / Byte.SIZE;
      case MIN, MAX -> 1;
      case COUNT_DISTINCT -> {
        // Values repeat more than a uniform draw from the dictionary would.
        double ids =
            Math.min(
                distinctValues,
                Math.min(events, distinctValues * Math.log1p(2 * events / distinctValues) / 2));
        yield Math.min(
            distinctValues / Byte.SIZE, ids * (log2(distinctValues / ids) + 1.5) / Byte.SIZE);
      }
      case APPROX_COUNT_DISTINCT ->
          Math.min(events * Integer.BYTES, (1 << measure.parameter()) * 0.6);
      case PERCENTILE -> -2 * PERCENTILE_BUCKETS * Math.expm1(-events / PERCENTILE_BUCKETS);
      case TOP_SUM, TOP_COUNT -> COUNTER_ENTRY_BYTES * Math.min(events, measure.parameter());
    };
  }

  private static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }
}
