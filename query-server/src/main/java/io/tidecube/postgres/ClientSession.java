package io.tidecube.postgres;

import static java.util.Objects.requireNonNull;

import io.tidecube.access.Access;
import io.tidecube.access.Identity;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.Cancellation;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryResult;
import io.tidecube.query.QueryService;
import io.tidecube.query.pushdown.Trace;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.Command;
import io.tidecube.sql.parse.Commands;
import io.tidecube.sql.system.CatalogType;
import io.tidecube.sql.system.Client;
import io.tidecube.sql.system.Setting;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.ValueErrors;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one connection has set up, and the running of its statements. For one thread. */
final class ClientSession {
  private static final List<SqlColumn> ALL_SETTINGS =
      Stream.of("name", "setting", "description")
          .map(name -> new SqlColumn(name, SqlType.TEXT))
          .toList();

  private final QueryService queries;
  private final Access.Login login;
  private final Settings settings;
  private final Replies replies;
  private final Named<Prepared> statements =
      new Named<>("prepared statement", "26000", "42P05", PostgresLimits.STATEMENTS);
  private final Named<Portal> portals =
      new Named<>("portal", "34000", "42P03", PostgresLimits.PORTALS);
  private final Transaction transaction;
  private Identity caller;

  ClientSession(QueryService queries, Access.Login login, Settings settings, Replies replies) {
    this.queries = queries;
    this.login = login;
    this.settings = settings;
    this.replies = replies;
    transaction = new Transaction(settings, portals);
    caller = login.identity();
  }

  Settings settings() {
    return settings;
  }

  Transaction transaction() {
    return transaction;
  }

  Named<Prepared> statements() {
    return statements;
  }

  Named<Portal> portals() {
    return portals;
  }

  /** Finds what the caller may do now. Rows that were found under other grants are dropped. */
  void refreshCaller() {
    Identity now = login.identity();
    if (!now.equals(caller)) {
      portals.removeIf(Portal::hasRun);
    }
    caller = now;
  }

  /** A type of 0 is left to the query. So is text, which some drivers declare for any string. */
  Prepared prepare(String sql, List<Long> typeOids) {
    List<Command> commands = Commands.parse(sql);
    if (commands.size() > 1) {
      throw new TidecubeException(
          ErrorCode.SYNTAX_ERROR, "cannot insert multiple commands into a prepared statement");
    }
    Command command = commands.isEmpty() ? null : commands.get(0);
    transaction.checkTakes(command);
    List<SqlType> declared =
        typeOids.stream()
            .map(CatalogType::find)
            .map(
                type -> type == null || type.type() == SqlType.TEXT ? SqlType.UNKNOWN : type.type())
            .toList();
    Command planned = command instanceof Command.Declare cursor ? cursor.query() : command;
    QueryService.Description description =
        planned instanceof Command.Query query
            ? queries.describe(query.sql(), declared, caller)
            : null;
    List<SqlType> found = description == null ? List.of() : description.parameterTypes();
    List<Long> oids = new ArrayList<>();
    for (int i = 0; i < Math.max(typeOids.size(), found.size()); i++) {
      long given = i < typeOids.size() ? typeOids.get(i) : 0;
      boolean open = given == 0 || given == CatalogType.of(SqlType.UNKNOWN).oid();
      oids.add(open ? CatalogType.of(i < found.size() ? found.get(i) : SqlType.TEXT).oid() : given);
    }
    List<SqlColumn> columns =
        description != null && command instanceof Command.Query ? description.columns() : null;
    return new Prepared(
        command,
        declared,
        oids,
        columns,
        sql.length() + oids.size() + (columns == null ? 0 : columns.size()));
  }

  /** The columns that a statement will give, or null if it gives no rows. */
  @Nullable List<SqlColumn> columnsOf(Prepared statement) {
    if (statement.command() instanceof Command.Show show) {
      return show(show).columns();
    }
    return statement.command() instanceof Command.Fetch fetch
        ? portals.get(fetch.name()).columns()
        : statement.columns();
  }

  /** Runs the portal if it has yet to run, and takes up to so many of its rows. */
  Outcome read(Portal portal, long limit, Cancellation cancellation) throws IOException {
    Command command = requireNonNull(portal.statement().command());
    transaction.checkTakes(command);
    if (!portal.hasRun()) {
      Outcome outcome = run(command, portal, cancellation);
      int rows = outcome.rows().size();
      if (limit < rows
          && rows + portals.values().mapToLong(Portal::heldRows).sum() > PostgresLimits.HELD_ROWS) {
        throw WireException.limit(
            PostgresLimits.HELD_ROWS, "rows in portals that are partly read", "Close some");
      }
      portal.finish(outcome);
    }
    return portal.take(limit);
  }

  private Outcome run(Command command, Portal portal, Cancellation cancellation)
      throws IOException {
    if (command instanceof Command.Query query) {
      return query(query, portal, cancellation);
    } else if (command instanceof Command.Show show) {
      return show(show);
    } else if (command instanceof Command.Declare declare) {
      return declare(declare, portal, cancellation);
    } else if (command instanceof Command.Fetch fetch) {
      Portal cursor = portals.get(fetch.name());
      if (!(cursor.statement().command() instanceof Command.Query)) {
        throw new WireException(
            "55000", "portal " + ValueErrors.quote(fetch.name()) + " is not a query's");
      }
      Outcome part = read(cursor, fetch.rows(), cancellation);
      return part.with("FETCH", part.rows());
    }
    return Outcome.of(change(command));
  }

  private Outcome query(Command.Query query, Portal portal, Cancellation cancellation)
      throws IOException {
    Prepared statement = portal.statement();
    QueryResult result =
        queries.execute(
            new QueryRequest(
                query.sql(),
                settings.zone(),
                true,
                portal.parameters(),
                caller,
                statement.declared(),
                settings.client()),
            cancellation);
    if (statement.columns() != null && !statement.columns().equals(result.columns())) {
      throw new WireException("0A000", Prepared.STALE);
    }
    for (String warning : result.warnings()) {
      notify("WARNING", "01000", warning, "");
    }
    if (!result.bounds().isEmpty()) {
      notify(
          "NOTICE",
          "00000",
          "The answer is approximate: its ranking is not proven. The detail bounds each key's total.",
          result.bounds().stream()
              .map(bounds -> describe(bounds, result.zone()))
              .collect(Collectors.joining("\n")));
    } else if (!result.exact()) {
      notify(
          "NOTICE",
          "00000",
          "The answer is approximate: it may rest on an estimate.",
          "A distinct count from a sketch has a standard error under 1%, and a percentile is within 1% of the true value.");
    }
    return new Outcome("SELECT", result.columns(), result.rows(), result.zone());
  }

  private static String describe(Trace.Bounds bounds, ZoneId zone) {
    return "%s: from %s to %s"
        .formatted(
            TextOutput.of(bounds.key(), zone),
            TextOutput.of(bounds.atLeast(), zone),
            TextOutput.of(bounds.atMost(), zone));
  }

  private Outcome declare(Command.Declare declare, Portal portal, Cancellation cancellation)
      throws IOException {
    if (!declare.held()) {
      transaction.requireBlock("DECLARE CURSOR");
    }
    Prepared query =
        new Prepared(
            declare.query(),
            portal.statement().declared(),
            List.of(),
            null,
            declare.query().sql().length());
    Portal cursor = new Portal(query, portal.parameters(), Formats.TEXT, declare.held());
    read(cursor, 0, cancellation);
    portals.add(declare.name(), cursor, cursor.characters());
    return Outcome.of("DECLARE CURSOR");
  }

  private Outcome show(Command.Show show) {
    Client client = settings.client();
    String name = show.name();
    if (name == null) {
      return new Outcome(
          "SHOW",
          ALL_SETTINGS,
          Stream.of(Setting.values())
              .map(setting -> new Object[] {setting.label(), client.setting(setting), ""})
              .toList(),
          ZoneOffset.UTC);
    }
    Setting known = Setting.find(name);
    return new Outcome(
        "SHOW",
        List.of(new SqlColumn(known == null ? name : known.label(), SqlType.TEXT)),
        Collections.singletonList(new Object[] {client.requiredSetting(name)}),
        ZoneOffset.UTC);
  }

  /** Runs a statement that gives no rows, and gives its tag. */
  private String change(Command command) throws IOException {
    if (command instanceof Command.Assign assign) {
      assign(assign.name(), assign.value(), assign.local());
      return assign.tag();
    } else if (command instanceof Command.ResetAll) {
      settings.resetAll();
      return "RESET";
    } else if (command instanceof Command.Discard discard) {
      return discard(discard.what());
    } else if (command instanceof Command.Deallocate deallocate) {
      statements.close(deallocate.name());
      return deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE";
    } else if (command instanceof Command.Close close) {
      portals.close(close.name());
      return close.name() == null ? "CLOSE CURSOR ALL" : "CLOSE CURSOR";
    } else if (command instanceof Command.Nothing nothing) {
      return nothing.tag();
    }
    return control(command);
  }

  private void assign(String name, @Nullable String value, boolean local) throws IOException {
    if (value == null) {
      settings.reset(name, local);
      return;
    }
    Setting known = Setting.find(name);
    settings.set(name, value, local || known == Setting.TRANSACTION_ISOLATION);
    if ((known == Setting.TRANSACTION_ISOLATION || known == Setting.DEFAULT_TRANSACTION_ISOLATION)
        && !settings.client().setting(known).startsWith("read ")) {
      notify(
          "WARNING",
          "01000",
          "Each query sees the events committed before it starts, as under READ COMMITTED.",
          "");
    }
  }

  private String discard(String what) {
    if (what.equals("ALL")) {
      if (transaction.inBlock()) {
        throw new WireException("25001", "DISCARD ALL cannot run inside a transaction block");
      }
      settings.resetAll();
      statements.close(null);
      portals.close(null);
    }
    return "DISCARD " + what;
  }

  private String control(Command command) throws IOException {
    if (command instanceof Command.Begin begin) {
      if (transaction.inBlock()) {
        notify("WARNING", "25001", "there is already a transaction in progress", "");
      }
      transaction.begin();
      String isolation = Setting.TRANSACTION_ISOLATION.key();
      settings.set(
          isolation, settings.client().setting(Setting.DEFAULT_TRANSACTION_ISOLATION), true);
      if (begin.isolation() != null) {
        assign(isolation, begin.isolation(), true);
      }
      return begin.tag();
    } else if (command instanceof Command.Savepoint savepoint) {
      transaction.save(savepoint.name());
      return "SAVEPOINT";
    } else if (command instanceof Command.Release release) {
      transaction.release(release.name());
      return "RELEASE";
    } else if (command instanceof Command.RollbackTo rollback) {
      transaction.rollBackTo(rollback.name());
      return "ROLLBACK";
    }
    if (!transaction.inBlock()) {
      notify("WARNING", "25P01", "there is no transaction in progress", "");
    }
    boolean commits = command instanceof Command.Commit && !transaction.hasFailed();
    transaction.end(commits);
    return commits ? "COMMIT" : "ROLLBACK";
  }

  private void notify(String severity, String sqlState, String message, String detail)
      throws IOException {
    if (settings.wantsMessages(severity)) {
      replies.notice(severity, sqlState, message, detail);
    }
  }
}
