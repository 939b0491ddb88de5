package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, with its prepared statements. All that differs between databases is here. */
final class Transaction implements AutoCloseable {
  /** Reads the row that a result set is on. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Connection connection;
  private final Clock clock;
  private final boolean sqlite;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();

  Transaction(ConnectionSource source, Clock clock) {
    this.clock = clock;
    try {
      connection = source.open();
      sqlite = connection.getMetaData().getDatabaseProductName().equals("SQLite");
    } catch (SQLException failure) {
      throw unavailable(failure);
    }
    if (sqlite) {
      try {
        execute("PRAGMA busy_timeout = 30000");
        execute("PRAGMA synchronous = FULL");
        execute("PRAGMA foreign_keys = ON");
        execute("PRAGMA journal_size_limit = 16777216");
      } catch (TidecubeException failure) {
        close();
        throw failure;
      }
    }
  }

  Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  boolean hasTable(String name) {
    try (ResultSet tables =
        connection.getMetaData().getTables(null, connection.getSchema(), name, null)) {
      return tables.next();
    } catch (SQLException failure) {
      throw unavailable(failure);
    }
  }

  void letReadersRunBesideWriters() {
    if (sqlite) {
      execute("PRAGMA journal_mode = WAL");
    }
  }

  void beginRead() {
    execute(sqlite ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ");
  }

  void beginWrite() {
    execute(sqlite ? "BEGIN IMMEDIATE" : "BEGIN");
  }

  void commit() {
    try (Statement statement = connection.createStatement()) {
      statement.execute("COMMIT");
    } catch (SQLException failure) {
      throw new CommitOutcomeUnknownException(failure);
    }
  }

  void execute(String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException failure) {
      throw unavailable(failure);
    }
  }

  /** Gives the number of rows changed. An Instant is bound as milliseconds, an enum by name. */
  int update(String sql, @Nullable Object... arguments) {
    try {
      return bind(sql, arguments).executeUpdate();
    } catch (SQLException failure) {
      throw unavailable(failure);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    } catch (SQLException failure) {
      throw unavailable(failure);
    }
  }

  <T> Optional<T> first(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    return query(sql, reader, arguments).stream().findFirst();
  }

  List<String> texts(String sql, @Nullable Object... arguments) {
    return query(sql, row -> row.getString(1), arguments);
  }

  private PreparedStatement bind(String sql, @Nullable Object... arguments) throws SQLException {
    PreparedStatement statement = prepared.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      prepared.put(sql, statement);
    }
    for (int i = 0; i < arguments.length; i++) {
      Object argument = arguments[i];
      if (argument instanceof Instant time) {
        argument = time.toEpochMilli();
      } else if (argument instanceof Enum<?> constant) {
        argument = constant.name();
      }
      statement.setObject(i + 1, argument);
    }
    return statement;
  }

  private static TidecubeException unavailable(SQLException failure) {
    return new TidecubeException(
        ErrorCode.UNAVAILABLE,
        "The catalog failed: "
            + failure.getMessage()
            + ". Check its disk or server, and try again.",
        failure);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException failure) {
      LOG.warn("Could not close a connection to the catalog", failure);
    }
  }
}
