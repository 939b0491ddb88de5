package io.tidecube.segment;

import java.util.Locale;

/** How far a segment has been compacted. Above LIVE, it lies within one {@link Period}. */
public enum Level {
  LIVE,
  DAY,
  WEEK,
  MONTH,
  YEAR;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
