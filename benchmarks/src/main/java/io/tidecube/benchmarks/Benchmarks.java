package io.tidecube.benchmarks;

import io.tidecube.benchmarks.topn.TopNBenchmark;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code benchmarks/run}. */
@Command(
    name = "benchmarks/run",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    sortOptions = false,
    usageHelpWidth = 100,
    subcommands = {
      Comparison.class,
      WideBenchmark.class,
      FreshnessBenchmark.class,
      MemoryBenchmark.class,
      TopNBenchmark.class
    })
public final class Benchmarks {
  private Benchmarks() {}

  public static void main(String[] args) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(() -> ProcessHandle.current().children().forEach(ProcessHandle::destroy)));
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  /** The checkout. */
  static Path root() {
    return Path.of(System.getProperty("tidecube.root", ""));
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static void print(String format, Object... values) {
    System.out.println(Figures.format(format, values));
  }

  static void printPercentiles(Collection<Double> millis) {
    List<Double> sorted = millis.stream().sorted().toList();
    for (int percent : List.of(50, 90, 99, 100)) {
      print("p%-3d %,8.1f ms", percent, sorted.get((sorted.size() - 1) * percent / 100));
    }
  }

  static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
