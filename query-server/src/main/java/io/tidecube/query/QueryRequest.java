package io.tidecube.query;

import io.tidecube.access.Identity;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.system.Client;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query to run.
 *
 * @param zone the session's zone, or null for that of the cube which the query names first
 * @param useCache whether cached results and cached partial results may serve
 * @param parameters see {@link Session}
 * @param parameterTypes those that the client declared, with UNKNOWN for any that it did not
 */
public record QueryRequest(
    String sql,
    @Nullable ZoneId zone,
    boolean useCache,
    List<@Nullable Object> parameters,
    Identity caller,
    List<SqlType> parameterTypes,
    Client client) {
  /** A query from a caller who has no session, and leaves the parameters' types to the query. */
  public QueryRequest(
      String sql,
      @Nullable ZoneId zone,
      boolean useCache,
      List<@Nullable Object> parameters,
      Identity caller) {
    this(sql, zone, useCache, parameters, caller, List.of(), Client.of(caller.name()));
  }
}
