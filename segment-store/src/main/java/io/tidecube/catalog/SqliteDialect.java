package io.tidecube.catalog;

import java.time.Instant;
import java.util.List;

/** A file, whose own lock makes writers wait for each other. */
record SqliteDialect() implements Dialect {
  @Override
  public int maxConnections() {
    return Integer.MAX_VALUE;
  }

  @Override
  public void configure(Transaction connection) {
    connection.execute("PRAGMA busy_timeout = 30000");
    connection.execute("PRAGMA synchronous = FULL");
    connection.execute("PRAGMA foreign_keys = ON");
    connection.execute("PRAGMA journal_size_limit = 16777216");
  }

  @Override
  public List<String> tables(Transaction connection) {
    return connection.texts("SELECT name FROM sqlite_master WHERE type = 'table'");
  }

  @Override
  public String beginSchemaChange(Transaction connection, String statements) {
    connection.execute("PRAGMA journal_mode = WAL");
    beginWrite(connection);
    return statements;
  }

  @Override
  public void beginRead(Transaction connection) {
    connection.execute("BEGIN");
  }

  @Override
  public void beginWrite(Transaction connection) {
    connection.execute("BEGIN IMMEDIATE");
  }

  @Override
  public Instant now(Transaction connection) {
    return Instant.ofEpochMilli(System.currentTimeMillis());
  }
}
