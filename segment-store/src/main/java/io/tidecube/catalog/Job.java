package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.segment.Level;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A long call of the operator's.
 *
 * @param progress the share of the work that is done, from 0 to 1
 * @param error why it failed or was cancelled
 * @param errorCode the kind of failure, where it is known
 * @param result what it did, as a JSON object, if it says
 */
public record Job(
    String id,
    String cubeUuid,
    String cubeName,
    Request request,
    State state,
    double progress,
    @Nullable String error,
    @Nullable ErrorCode errorCode,
    @Nullable String result,
    Instant createdAt,
    @Nullable Instant endedAt) {
  /** The kinds of job. */
  public enum Kind {
    COMPACT,
    OPTIMIZE,
    BACKFILL,
    REFRESH,
    /** A refresh that gives the past what a change of the cube has added. */
    REBUILD,
    REPLAY
  }

  /**
   * What was asked for. The times {@code [from, to)} are in microseconds. The level is a
   * compaction's.
   */
  public record Request(Kind kind, Level level, long from, long to) {
    public static final Request OPTIMIZE =
        new Request(Kind.OPTIMIZE, Level.LIVE, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  /** Where a job is in its life. */
  public enum State {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    CANCELLED
  }

  public boolean ended() {
    return endedAt != null;
  }
}
