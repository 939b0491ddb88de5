package io.tidecube.ingestion;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StreamProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** The records committed in the minute up to the last commit, as far as this process has seen. */
final class RecentRecords {
  private static final Duration WINDOW = Duration.ofMinutes(1);

  private record Sample(Instant at, RecordCounts counts) {}

  private final Deque<Sample> samples = new ArrayDeque<>();
  private RecordCounts before;
  private RecordCounts latest;

  RecentRecords(RecordCounts counts) {
    before = counts;
    latest = counts;
  }

  synchronized void saw(StreamProgress progress) {
    Instant at = progress.lastCommit();
    if (at == null || progress.counts().total() <= latest.total()) {
      return;
    }
    latest = progress.counts();
    samples.add(new Sample(at, latest));
    while (samples.getFirst().at.isBefore(at.minus(WINDOW))) {
      before = samples.removeFirst().counts;
    }
  }

  synchronized boolean mostlyRejected() {
    return 2 * (latest.rejected() - before.rejected()) > latest.total() - before.total();
  }
}
