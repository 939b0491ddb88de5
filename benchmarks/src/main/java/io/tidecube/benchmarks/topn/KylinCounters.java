package io.tidecube.benchmarks.topn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kylin.measure.topn.Counter;
import org.apache.kylin.measure.topn.TopNCounter;

/** Kylin's counter at its best: on keys that are boxed beforehand, rather than its byte arrays. */
final class KylinCounters {
  private final WeightedStream stream;
  private final Integer[] keys;

  KylinCounters(WeightedStream stream) {
    this.stream = stream;
    Map<Integer, Integer> boxed = new HashMap<>();
    keys =
        Arrays.stream(stream.keys)
            .mapToObj(key -> boxed.computeIfAbsent(key, same -> same))
            .toArray(Integer[]::new);
  }

  List<TopNCounter<Integer>> offer() {
    List<TopNCounter<Integer>> counters = new ArrayList<>();
    for (int segment = 0; segment < stream.segments; segment++) {
      TopNCounter<Integer> counter = new TopNCounter<>(WeightedStream.CAPACITY);
      for (int event = stream.start(segment), end = stream.start(segment + 1);
          event < end;
          event++) {
        counter.offer(keys[event], (double) stream.weights[event]);
      }
      counter.sortAndRetain();
      counters.add(counter);
    }
    return counters;
  }

  /** Kylin's aggregator merges with ten times the capacity, which is slower and more accurate. */
  static Map<Integer, Long> merge(List<TopNCounter<Integer>> counters, int workingCapacity) {
    TopNCounter<Integer> merged = new TopNCounter<>(workingCapacity);
    counters.forEach(merged::merge);
    return merged.topK(WeightedStream.N).stream()
        .collect(Collectors.toMap(Counter::getItem, counter -> Math.round(counter.getCount())));
  }
}
