package io.tidecube.compactor.planner;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;

/**
 * How often each combination of keys occurs in a sample, and so how many cells a given number of
 * events would fill.
 */
final class KeyFrequencies {
  private static final int EXTRAPOLATION_STEPS = 16;

  /** For each number of occurrences, how many combinations have it. */
  private final Map<Integer, Integer> combinations = new TreeMap<>();

  private final int sampled;
  private final int distinct;

  KeyFrequencies(int[] groups, int groupCount) {
    sampled = groups.length;
    distinct = groupCount;
    int[] occurrences = new int[groupCount];
    for (int group : groups) {
      occurrences[group]++;
    }
    Arrays.sort(occurrences);
    for (int from = 0, to = 0; from < groupCount; from = to) {
      while (to < groupCount && occurrences[to] == occurrences[from]) {
        to++;
      }
      combinations.put(occurrences[from], to - from);
    }
  }

  /** Sums a function of the number of events in a cell, over the cells that the events fill. */
  double sumOverCells(double events, DoubleUnaryOperator ofCell) {
    double scale = events / sampled;
    double sum = 0;
    for (Map.Entry<Integer, Integer> entry : combinations.entrySet()) {
      double cells = entry.getValue();
      if (scale < 1) {
        cells *= 1 - Math.pow(1 - scale, entry.getKey());
      } else if (entry.getKey() == 1) {
        // Combinations seen once stand for those that were not seen at all.
        cells += extrapolate(scale) - distinct;
      }
      sum +=
          cells
              * ofCell.applyAsDouble(
                  Math.max(1, entry.getKey() * (double) entry.getValue() * scale / cells));
    }
    return sum;
  }

  /**
   * The count of combinations grows as events to the power of the share seen only once (Good and
   * Turing). Those seen twice tell how fast that exponent is falling.
   */
  private double extrapolate(double scale) {
    double exponent = Math.min(0.999, (double) combinations.getOrDefault(1, 0) / distinct);
    double fall =
        Math.max(
            0.15,
            2.0 * combinations.getOrDefault(2, 0) / distinct / (exponent * (1 - exponent)) - 1);
    double step = Math.log(scale) / EXTRAPOLATION_STEPS;
    double odds = exponent / (1 - exponent);
    double growth = 0;
    for (int i = 0; i < EXTRAPOLATION_STEPS; i++) {
      growth += step * odds / (1 + odds);
      odds *= Math.exp(-fall * step);
    }
    return distinct * Math.exp(growth);
  }
}
