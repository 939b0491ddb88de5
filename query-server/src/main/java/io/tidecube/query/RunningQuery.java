package io.tidecube.query;

import java.time.Duration;

/**
 * A query that has not ended.
 *
 * @param waiting whether it is waiting for its turn
 */
public record RunningQuery(long id, String user, String sql, Duration elapsed, boolean waiting) {}
