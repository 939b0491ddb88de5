package io.tidecube.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A line that says how far long work has come, for as long as the work lasts. */
final class Progress implements AutoCloseable {
  private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();

  private final Terminal terminal;
  private final long started = System.nanoTime();
  private long drawn = started - REDRAW_NANOS;

  Progress(Terminal terminal) {
    this.terminal = terminal;
  }

  /** For work of a known size. It is cheap enough to call for every record. */
  void show(String doing, double share) {
    if (isDue()) {
      draw(doing + " " + Terminal.bar(share));
    }
  }

  void show(String doing) {
    if (isDue()) {
      draw(doing);
    }
  }

  private boolean isDue() {
    return terminal.watched() && System.nanoTime() - drawn >= REDRAW_NANOS;
  }

  private void draw(String line) {
    drawn = System.nanoTime();
    long seconds = TimeUnit.NANOSECONDS.toSeconds(drawn - started);
    terminal.progress(String.format(Locale.ROOT, "%s  %d:%02d", line, seconds / 60, seconds % 60));
  }

  @Override
  public void close() {
    terminal.progress("");
  }
}
