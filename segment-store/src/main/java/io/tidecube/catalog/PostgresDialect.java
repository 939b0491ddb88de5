package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/**
 * A server, where writers wait for one advisory lock for each schema. A writer that stalls while it
 * holds the lock loses its session, and so its transaction. Every setting is local to a
 * transaction, so the server's defaults do not matter.
 */
record PostgresDialect() implements Dialect {
  private static final int MAX_STALL_SECONDS = 5;
  private static final int LOCK_ATTEMPTS = 20;
  private static final String LOCK_NOT_AVAILABLE = "55P03";

  /** The two halves of the lock's key. The first is TIDE in ASCII. */
  private static final int PRODUCT = 0x54494445;

  private static final String SCHEMA =
      "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";

  /** Each later statement takes its snapshot after the lock is held. */
  private static final String BEGIN_WRITE =
      """
      BEGIN ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = '%ss';
      SET LOCAL lock_timeout = '1s';
      SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
      SELECT pg_advisory_xact_lock(%s, %s::integer);
      SET LOCAL lock_timeout = '%ss'"""
          .formatted(MAX_STALL_SECONDS, PRODUCT, SCHEMA, MAX_STALL_SECONDS);

  /** The server's own timeout misses a client that stalls within a statement or its reply. */
  private static final String END_STALLED_WRITER =
      """
      SELECT pg_terminate_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
      WHERE locktype = 'advisory' AND granted AND classid = %s AND objid = %s
        AND datname = current_database() AND usename = current_user AND wait_event_type = 'Client'
        AND state_change < clock_timestamp() - INTERVAL '%s seconds'"""
          .formatted(PRODUCT, SCHEMA, MAX_STALL_SECONDS);

  @Override
  public int maxConnections() {
    return 8;
  }

  @Override
  public void configure(Transaction connection) {
    String encoding = connection.texts("SHOW server_encoding").get(0);
    if (!Set.of("UTF8", "SQL_ASCII").contains(encoding)) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "The catalog's database has the encoding %s, which cannot hold all text. Create one with ENCODING 'UTF8'."
              .formatted(encoding));
    }
  }

  @Override
  public List<String> tables(Transaction connection) {
    return connection.texts("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()");
  }

  @Override
  public String beginSchemaChange(Transaction connection, String statements) {
    beginWrite(connection);
    return statements.replace(" TEXT", " TEXT COLLATE \"C\"");
  }

  /** A stalled reader delays nobody, but keeps old rows from being vacuumed. */
  @Override
  public void beginRead(Transaction connection) {
    connection.execute(
        "BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = '5min'");
  }

  @Override
  public void beginWrite(Transaction connection) {
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
      if (connection.executeUnless(LOCK_NOT_AVAILABLE, BEGIN_WRITE)) {
        return;
      }
      connection.execute("ROLLBACK");
      connection.execute(END_STALLED_WRITER);
    }
    throw new TidecubeException(
        ErrorCode.UNAVAILABLE,
        "Other writers have held the catalog for %s seconds. Try again, or find them in pg_stat_activity."
            .formatted(LOCK_ATTEMPTS));
  }

  @Override
  public Instant now(Transaction connection) {
    return connection
        .query(
            "SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint",
            row -> Instant.ofEpochMilli(row.getLong(1)))
        .get(0);
  }
}
