package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.net.SocketTimeoutException;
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
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection, with its prepared statements. */
final class Transaction implements AutoCloseable {
  /** Reads the row that a result set is on. */
  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private static final String SUCCESS = "00000";

  /** The SQLSTATEs of a refused login, a missing database or schema, and a missing privilege. */
  private static final Pattern WRONG_SETTINGS = Pattern.compile("08004|28...|3[DF]000|42501");

  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Connection connection;
  private final @Nullable Clock clock;
  private final Dialect dialect;
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private @Nullable Instant databaseTime;
  private @Nullable SQLException failure;
  private boolean answered;
  private boolean begun;

  /** Without a clock, the time is the database's. */
  Transaction(ConnectionSource source, @Nullable Clock clock) {
    this.clock = clock;
    try {
      connection = source.open();
      dialect =
          connection.getMetaData().getDatabaseProductName().equals("SQLite")
              ? new SqliteDialect()
              : new PostgresDialect();
    } catch (SQLException refused) {
      throw unavailable(refused);
    }
    try {
      dialect.configure(this);
    } catch (TidecubeException unfit) {
      close();
      throw unfit;
    }
  }

  Dialect dialect() {
    return dialect;
  }

  /** Readies the connection for its next user. */
  void reset() {
    databaseTime = null;
    answered = false;
    begun = false;
  }

  /** The database's clock is read once in a transaction. */
  Instant now() {
    if (clock != null) {
      return Instant.ofEpochMilli(clock.millis());
    }
    if (databaseTime == null) {
      databaseTime = dialect.now(this);
    }
    return databaseTime;
  }

  void beginRead() {
    dialect.beginRead(this);
    begun = true;
  }

  void beginWrite() {
    dialect.beginWrite(this);
    begun = true;
  }

  void commit() {
    try (Statement statement = connection.createStatement()) {
      statement.execute("COMMIT");
    } catch (SQLException unconfirmed) {
      failure = unconfirmed;
      throw new CommitOutcomeUnknownException(unconfirmed);
    }
  }

  /** Rolls back after work that threw, and tells whether the connection can be used again. */
  boolean recover() {
    try {
      if (failure == null && begun) {
        execute("ROLLBACK");
      }
      return failure == null;
    } catch (TidecubeException lost) {
      return false;
    }
  }

  /** Whether the first statement found the connection gone, as it is after a server's restart. */
  boolean wasClosedWhileIdle() {
    try {
      return !answered && failure != null && !timedOut(failure) && connection.isClosed();
    } catch (SQLException unknown) {
      return false;
    }
  }

  static boolean timedOut(SQLException failure) {
    return Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
        .anyMatch(SocketTimeoutException.class::isInstance);
  }

  void execute(String sql) {
    executeUnless(SUCCESS, sql);
  }

  /** False if it fails with this SQLSTATE. */
  boolean executeUnless(String sqlState, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      answered = true;
      return true;
    } catch (SQLException thrown) {
      if (sqlState.equals(thrown.getSQLState())) {
        return false;
      }
      throw failed(thrown);
    }
  }

  /** Gives the number of rows changed. An Instant is bound as milliseconds, an enum by name. */
  int update(String sql, @Nullable Object... arguments) {
    try {
      int changed = bind(sql, arguments).executeUpdate();
      answered = true;
      return changed;
    } catch (SQLException thrown) {
      throw failed(thrown);
    }
  }

  <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... arguments) {
    try (ResultSet rows = bind(sql, arguments).executeQuery()) {
      answered = true;
      List<T> results = new ArrayList<>();
      while (rows.next()) {
        results.add(reader.read(rows));
      }
      return results;
    } catch (SQLException thrown) {
      throw failed(thrown);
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
      } else if (argument instanceof String text) {
        // PostgreSQL has no NUL in text. Text that must be kept exactly is stored as JSON or bytes.
        argument = text.replace('\0', '\uFFFD');
      }
      statement.setObject(i + 1, argument);
    }
    return statement;
  }

  private TidecubeException failed(SQLException thrown) {
    failure = thrown;
    return unavailable(thrown);
  }

  static TidecubeException unavailable(SQLException failure) {
    String cause =
        timedOut(failure)
            ? "its server did not answer in time"
            : String.valueOf(failure.getMessage()).replaceFirst("\\.$", "");
    String remedy =
        WRONG_SETTINGS.matcher(String.valueOf(failure.getSQLState())).matches()
            ? "Check its URL, user and password, and that the user owns the database or schema."
            : "Check its disk or server, and try again.";
    return new TidecubeException(
        ErrorCode.UNAVAILABLE, "The catalog failed: " + cause + ". " + remedy, failure);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException thrown) {
      LOG.warn("Could not close a connection to the catalog", thrown);
    }
  }
}
