package io.tidecube.sql.parse;

import org.jspecify.annotations.Nullable;

/** One statement of a client's session: a query, or something that changes only the session. */
public sealed interface Command {
  /** A query, still unparsed. */
  record Query(String sql) implements Command {}

  /**
   * SET or RESET of one setting.
   *
   * @param value null for the default
   * @param local whether it lasts only to the end of the transaction
   * @param tag the statement's name in the reply
   */
  record Assign(String name, @Nullable String value, boolean local, String tag)
      implements Command {}

  record ResetAll() implements Command {}

  /** The name is null for SHOW ALL. */
  record Show(@Nullable String name) implements Command {}

  /** DISCARD ALL, PLANS, SEQUENCES or TEMP, in upper case. */
  record Discard(String what) implements Command {}

  /** The name is null for all prepared statements. */
  record Deallocate(@Nullable String name) implements Command {}

  record Begin(@Nullable String isolation, String tag) implements Command {}

  record Commit() implements Command {}

  record Rollback() implements Command {}

  record Savepoint(String name) implements Command {}

  record Release(String name) implements Command {}

  record RollbackTo(String name) implements Command {}

  /** A held cursor outlives its transaction. */
  record Declare(String name, boolean held, Query query) implements Command {}

  record Fetch(String name, long rows) implements Command {}

  /** The name is null for all cursors. */
  record Close(@Nullable String name) implements Command {}

  /** A statement with nothing to do here, such as UNLISTEN. */
  record Nothing(String tag) implements Command {}
}
