package io.tidecube.query.routing;

/** How a query depends on time. Ranges include both ends, and an unsure answer is false. */
public interface TimeUse {
  /** Whether the query treats every time in the range alike. */
  boolean isUniform(long first, long last);

  /** Whether the query's filter lets no time in the range through. */
  boolean excludes(long first, long last);
}
