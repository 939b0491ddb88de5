package io.tidecube.benchmarks.topn;

import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;

/** Events with Zipf-distributed keys and weights from 1 to 100, cut into equal segments. */
final class WeightedStream {
  static final int EVENTS = 1_000_000;
  static final int N = 100;
  static final int CAPACITY = 50 * N;

  final int[] keys = new int[EVENTS];
  final long[] weights = new long[EVENTS];
  final int segments;
  private final long[] totals;

  /** How many of a reported top N are among the true top N, and how many have the true total. */
  record Score(int members, int totals) {
    Score plus(Score other) {
      return new Score(members + other.members, totals + other.totals);
    }
  }

  WeightedStream(double exponent, int keyCount, int segments, int seed) {
    this.segments = segments;
    totals = new long[keyCount];
    double[] cumulative =
        IntStream.rangeClosed(1, keyCount).mapToDouble(rank -> Math.pow(rank, -exponent)).toArray();
    Arrays.parallelPrefix(cumulative, Double::sum);
    Random random = new Random(seed);
    // A key's number says nothing about its rank, as with ids from a dictionary.
    int[] keyOfRank = IntArrays.shuffle(IntStream.range(0, keyCount).toArray(), random);
    for (int event = 0; event < EVENTS; event++) {
      int found = Arrays.binarySearch(cumulative, random.nextDouble() * cumulative[keyCount - 1]);
      keys[event] = keyOfRank[found < 0 ? -found - 1 : found];
      weights[event] = 1L + random.nextInt(100);
      totals[keys[event]] += weights[event];
    }
  }

  int start(int segment) {
    return EVENTS / segments * segment;
  }

  Score score(Map<Integer, Long> reported) {
    long least =
        Arrays.stream(totals).sorted().skip(totals.length - (long) N).findFirst().orElseThrow();
    List<Integer> members = reported.keySet().stream().filter(key -> totals[key] >= least).toList();
    return new Score(
        members.size(),
        (int)
            members.stream().filter(key -> Objects.equals(reported.get(key), totals[key])).count());
  }
}
