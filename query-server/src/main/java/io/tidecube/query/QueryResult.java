package io.tidecube.query;

import io.tidecube.query.pushdown.CubeAccess;
import io.tidecube.query.pushdown.CubeScans;
import io.tidecube.query.pushdown.Trace;
import io.tidecube.query.routing.Route;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.run.Interpreter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/**
 * A query's answer.
 *
 * @param rows values boxed as their {@link SqlType} says
 * @param zone the zone in which the query ran, and in which to show its times
 * @param exact false if a sketch function or an unproven top-N was used
 * @param bounds for an unproven top-N, the bounds of each ranked key's total, in rank order
 */
public record QueryResult(
    List<SqlColumn> columns,
    List<Object[]> rows,
    ZoneId zone,
    boolean exact,
    List<Trace.Bounds> bounds,
    List<String> warnings,
    Stats stats) {
  /** Runs a plan. The caller is left to say how long that took. */
  static QueryResult of(Plan plan, CubeAccess access, Session session) {
    List<Object[]> rows =
        new Interpreter(
                session,
                new CubeScans(plan.root(), access),
                access.checkCancelled(),
                access.maxRows())
            .run(plan.root());
    Trace trace = access.trace();
    return new QueryResult(
        plan.columns(),
        new ArrayList<>(rows),
        session.zone(),
        trace.exact(),
        trace.bounds(),
        trace.warnings(),
        new Stats(Duration.ZERO, false, trace.routes()));
  }

  QueryResult with(List<String> otherWarnings, Stats otherStats) {
    return new QueryResult(columns, rows, zone, exact, bounds, otherWarnings, otherStats);
  }

  /** How the answer was found. A cached answer has no routes. */
  public record Stats(Duration elapsed, boolean cached, List<Route> routes) {
    /** Stored rows that were read, not events. */
    public long rowsScanned() {
      return routes.stream().mapToLong(Route::rows).sum();
    }
  }
}
