package io.tidecube.benchmarks.topn;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import io.tidecube.benchmarks.topn.WeightedStream.Score;
import io.tidecube.measure.TopNSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Prints a table of accuracy, or of speed, for each skew, number of keys and number of segments.
 */
@Command(name = "topn", description = "Runs our TopNCounter beside Kylin 2.6.6's.")
public final class TopNBenchmark implements Callable<Integer> {
  private static final int TIMED_RUNS = 5;

  @Option(names = "--speed", description = "Time offers and merges, instead of checking answers.")
  private boolean speed;

  @Option(names = "--seeds", description = "How many streams to average the answers over.")
  private int seeds = 3;

  @Override
  public Integer call() throws IOException {
    if (speed) {
      // Both sides are compiled before anything is reported.
      time(new WeightedStream(0.7, 100_000, 100, 1));
    }
    System.out.println(
        speed
            ? "| Zipf | Keys | Segments | Offer, ms: Kylin | ours | ratio | Merge, ms: Kylin | ours | ratio |"
            : "| Zipf | Keys | Segments | Default | Approximate | Kylin | Kylin, merging at 10x capacity |");
    for (double exponent : new double[] {0.5, 0.7, 1.0}) {
      for (int keys : new int[] {100_000, 1_000_000}) {
        for (int segments : new int[] {10, 100, 1000}) {
          String cells =
              speed
                  ? time(new WeightedStream(exponent, keys, segments, 0))
                  : check(seed -> new WeightedStream(exponent, keys, segments, seed));
          System.out.printf(
              Locale.ROOT, "| %.1f | %,d | %,d | %s |%n", exponent, keys, segments, cells);
        }
      }
    }
    return 0;
  }

  /** The right members and the right totals of 100, for each contender. */
  private String check(IntFunction<WeightedStream> streams) throws IOException {
    Score[] scores = Collections.nCopies(4, new Score(0, 0)).toArray(Score[]::new);
    for (int seed = 0; seed < seeds; seed++) {
      WeightedStream stream = streams.apply(seed);
      Path folder = Files.createTempDirectory("tidecube-topn");
      List<Map<Integer, Long>> answers = new ArrayList<>(OurCounters.answers(stream, folder));
      MoreFiles.deleteRecursively(folder);
      var theirs = new KylinCounters(stream).offer();
      answers.add(KylinCounters.merge(theirs, WeightedStream.CAPACITY));
      answers.add(KylinCounters.merge(theirs, WeightedStream.CAPACITY * 10));
      Arrays.setAll(
          scores, contender -> scores[contender].plus(stream.score(answers.get(contender))));
    }
    return Stream.of(scores)
        .map(
            score ->
                String.format(
                    Locale.ROOT,
                    "%.1f / %.1f",
                    (double) score.members() / seeds,
                    (double) score.totals() / seeds))
        .collect(Collectors.joining(" | "));
  }

  private static String time(WeightedStream stream) {
    KylinCounters kylin = new KylinCounters(stream);
    var theirs = kylin.offer();
    List<TopNSummary> ours = OurCounters.offer(stream);
    return compare(kylin::offer, () -> OurCounters.offer(stream))
        + " | "
        + compare(
            () -> KylinCounters.merge(theirs, WeightedStream.CAPACITY),
            () -> OurCounters.merge(ours));
  }

  private static String compare(Supplier<?> theirs, Supplier<?> ours) {
    double theirMillis = medianMillis(theirs);
    double ourMillis = medianMillis(ours);
    return String.format(
        Locale.ROOT, "%.1f | %.1f | %.1fx", theirMillis, ourMillis, theirMillis / ourMillis);
  }

  /** The first runs only warm up. */
  private static double medianMillis(Supplier<?> work) {
    double[] millis = new double[TIMED_RUNS];
    for (int run = -2; run < TIMED_RUNS; run++) {
      long started = System.nanoTime();
      requireNonNull(work.get());
      millis[Math.max(0, run)] = (System.nanoTime() - started) / 1e6;
    }
    Arrays.sort(millis);
    return millis[TIMED_RUNS / 2];
  }
}
