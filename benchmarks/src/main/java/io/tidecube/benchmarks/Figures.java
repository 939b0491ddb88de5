package io.tidecube.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table that a run prints, and the answers that differed. */
final class Figures {
  private final List<String> rows = new ArrayList<>();
  private final List<String> differences = new ArrayList<>();

  /** Takes seconds, and null where DuckDB has no such thing. */
  void time(String what, double ours, @Nullable Double duckDb, String note) {
    add(
        what,
        duration(ours),
        duckDb == null ? "" : duration(duckDb),
        duckDb == null ? "" : format("%.1fx", duckDb / ours),
        note);
  }

  void amount(String what, String ours, String duckDb, String note) {
    add(what, ours, duckDb, "", note);
  }

  private void add(String... cells) {
    rows.add("| " + String.join(" | ", cells) + " |");
    System.err.println(rows.get(rows.size() - 1));
  }

  static String duration(double seconds) {
    return seconds < 1 ? format("%.1f ms", seconds * 1000) : format("%.1f s", seconds);
  }

  static String megabytes(long bytes) {
    return format("%,.0f MB", (double) bytes / 1e6);
  }

  static String rate(long events, double seconds) {
    return format("%,.0f events/s", (double) events / seconds);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  void compare(String what, Answer ours, Answer duckDb) {
    ours.differenceFrom(duckDb.rows())
        .or(() -> ours.rows().isEmpty() ? Optional.of("there are no rows") : Optional.empty())
        .ifPresent(difference -> differences.add("DIFFERENT: " + what + ": " + difference));
  }

  /** Tells whether all answers agreed. */
  boolean print() {
    System.out.println("\n| | Tidecube | DuckDB | As fast | |\n|---|---|---|---|---|");
    rows.forEach(System.out::println);
    System.out.println();
    differences.forEach(System.out::println);
    if (differences.isEmpty()) {
      System.out.println("Every answer agrees with DuckDB's.");
    }
    return differences.isEmpty();
  }
}
