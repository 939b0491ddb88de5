package io.tidecube.postgres;

import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed statement.
 *
 * @param command null for an empty statement
 * @param declared the parameters' types as the client gave them, with UNKNOWN for the query to
 *     decide
 * @param parameterOids the parameters' types as the client is told them
 * @param columns a query's columns as the client is told them
 * @param characters how much memory it holds, roughly
 */
record Prepared(
    @Nullable Command command,
    List<SqlType> declared,
    List<Long> parameterOids,
    @Nullable List<SqlColumn> columns,
    int characters) {
  static final String STALE = "cached plan must not change result type";

  /** A statement that runs at once, and so needs no description. */
  static Prepared immediate(Command command) {
    return new Prepared(
        command,
        List.of(),
        List.of(),
        null,
        command instanceof Command.Query query ? query.sql().length() : 0);
  }
}
