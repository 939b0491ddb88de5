package io.tidecube.compactor.policy;

import io.tidecube.segment.Period;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;

/**
 * One replacement of segments.
 *
 * @param periodOfDay takes the start of a day, and gives the period that its rows go to
 */
public record Task(Reason reason, List<Piece> inputs, LongFunction<Period> periodOfDay) {
  /** Why segments are replaced. */
  public enum Reason {
    /** They hold events that are past retention. */
    EXPIRE,
    /** Their raw events are past keep_raw. */
    EXPIRE_RAW,
    /** Live segments have gathered. */
    MERGE_LIVE,
    /** Live segments hold rows of closed periods. */
    SEAL,
    /** A coarser period has closed. */
    PROMOTE,
    /** A period's segments have gathered. */
    MERGE_PERIOD,
    /** A segment does not have the planned cuboids. */
    BUILD_CUBOIDS,
    /** The operator asked. */
    TRIGGER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public long bytes() {
    return Piece.bytesOf(inputs);
  }

  /** A task that leaves a segment's rows where they are. */
  public static Task buildCuboids(Piece piece, ZoneId zone) {
    return new Task(
        Reason.BUILD_CUBOIDS, List.of(piece), day -> Period.of(piece.level(), day, zone));
  }
}
