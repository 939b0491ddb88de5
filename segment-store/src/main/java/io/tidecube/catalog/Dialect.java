package io.tidecube.catalog;

import java.time.Instant;
import java.util.List;

/** All that differs between the databases that can hold a catalog. */
sealed interface Dialect permits SqliteDialect, PostgresDialect {
  /** How many connections one process may use at once. */
  int maxConnections();

  /** Sets up a new connection, and changes nothing that is stored. */
  void configure(Transaction connection);

  List<String> tables(Transaction connection);

  /** Begins a write that may run these statements, and gives them in this database's words. */
  String beginSchemaChange(Transaction connection, String statements);

  /** Begins a transaction that sees one state throughout. */
  void beginRead(Transaction connection);

  /** Begins a transaction that has waited for every other writer, and sees all that they did. */
  void beginWrite(Transaction connection);

  /** The time by a clock that every process of the store shares. */
  Instant now(Transaction connection);
}
