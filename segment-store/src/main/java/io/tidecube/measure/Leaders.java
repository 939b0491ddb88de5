package io.tidecube.measure;

import io.tidecube.column.ColumnType;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of one group that a counter lists, and what can be proven about their ranking. */
public final class Leaders {
  private static final double LIKELY_SHARE_OF_CUT = 0.75;

  private final TopNSummary summary;
  private final Weights weights;
  private final LongFunction<Object> boxTotal;
  private final IntFunction<List<@Nullable Object>> boxKey;

  /**
   * A key with the total that was counted for it, which is null when every weight was NULL. The
   * true total, taking NULL as zero, lies within the bounds. Totals are boxed as their measure's
   * are.
   */
  public record Ranked(
      List<@Nullable Object> key, @Nullable Object total, Object atLeast, Object atMost) {}

  /**
   * Keys in no order, among which are the first n. When {@code proven}, their totals are exact and
   * no other key can rank among the first n, however ties are broken.
   */
  public record Ranking(List<Ranked> keys, boolean proven) {}

  Leaders(
      TopNSummary summary,
      boolean floating,
      LongFunction<Object> boxTotal,
      IntFunction<List<@Nullable Object>> boxKey) {
    this.summary = summary;
    this.weights = new Weights(floating);
    this.boxTotal = boxTotal;
    this.boxKey = boxKey;
  }

  /** True when a total did not fit 64 bits, so that nothing here can be relied on. */
  public boolean overflowed() {
    return summary.overflowed;
  }

  /** Whether a key that is not listed may have a total of NULL. */
  public boolean hidesNullTotals() {
    return summary.unlisted.nullTotals();
  }

  /** Every listed key. They are proven if no key was ever dropped. */
  public Ranking all() {
    return new Ranking(ranked(entry -> true), !summary.unlisted.any() && !overflowed());
  }

  /** The first n by descending total, with NULL totals first or last. */
  public Ranking first(int n, boolean nullsFirst) {
    long[] totals =
        IntStream.range(0, summary.size)
            .filter(entry -> summary.valued[entry])
            .mapToLong(entry -> summary.totals[entry])
            .toArray();
    if (totals.length < n || n == 0) {
      return all();
    }
    long cut = Quickselect.greatest(totals, totals.length, n);
    IntPredicate leads = entry -> summary.valued[entry] ? summary.totals[entry] >= cut : nullsFirst;
    Unlisted rest = summary.unlisted;
    boolean proven =
        (rest.above() == 0 || rest.above() < cut) && !(nullsFirst && rest.nullTotals());
    for (int entry = 0; proven && entry < summary.size; entry++) {
      proven = leads.test(entry) ? isExact(entry) : isExact(entry) || upper(entry) < cut;
    }
    if (proven && !overflowed() && !weights.overflowed()) {
      return new Ranking(ranked(leads), true);
    }
    long[] estimates =
        IntStream.range(0, summary.size)
            .filter(entry -> summary.valued[entry])
            .mapToLong(this::estimate)
            .toArray();
    long likelyCut = Quickselect.greatest(estimates, estimates.length, n);
    return new Ranking(
        ranked(entry -> summary.valued[entry] ? estimate(entry) >= likelyCut : nullsFirst), false);
  }

  /**
   * A likely total, as a long of the same order. The more often a key was listed, the nearer to the
   * cut it probably was when it was not.
   */
  private long estimate(int entry) {
    double missed = weights.toDouble(summary.above(entry));
    double listedShare = missed == 0 ? 1 : 1 - missed / weights.toDouble(summary.unlisted.above());
    return ColumnType.fromDouble(
        weights.toDouble(summary.totals[entry]) + missed * listedShare * LIKELY_SHARE_OF_CUT);
  }

  private boolean isExact(int entry) {
    // Rounding can swallow the least slack, which is all that tells a NULL total from a zero.
    boolean surelyNullOrNot =
        summary.valued[entry] || !weights.floating() || summary.unlisted.above() == 0;
    return summary.above(entry) == 0 && summary.below(entry) == 0 && surelyNullOrNot;
  }

  private long upper(int entry) {
    return weights.add(summary.totals[entry], summary.above(entry));
  }

  private List<Ranked> ranked(IntPredicate wanted) {
    return IntStream.range(0, summary.size)
        .filter(wanted)
        .mapToObj(
            entry ->
                new Ranked(
                    boxKey.apply(summary.keys[entry]),
                    summary.valued[entry] ? boxTotal.apply(summary.totals[entry]) : null,
                    boxTotal.apply(weights.subtract(summary.totals[entry], summary.below(entry))),
                    boxTotal.apply(upper(entry))))
        .toList();
  }
}
