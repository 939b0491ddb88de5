package io.tidecube.sql.parse;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Keywords;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.Token.Kind;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.IntervalInput;
import io.tidecube.sql.value.TextInput;
import io.tidecube.sql.value.ValueErrors;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Splits what a client sends into statements, and reads those that are not queries. */
public final class Commands {
  private static final String[] WRITES =
      "alter cluster comment copy create drop delete grant insert lock merge refresh reindex revoke truncate update vacuum"
          .split(" ");

  private final String sql;
  private final Tokens tokens;

  private Commands(String sql) {
    this.sql = sql;
    this.tokens = new Tokens(sql);
  }

  /** The statements between semicolons, without the empty ones. */
  public static List<Command> parse(String sql) {
    Commands reader = new Commands(sql);
    List<Command> commands = new ArrayList<>();
    while (!reader.tokens.atEnd()) {
      if (!reader.tokens.accept(";")) {
        commands.add(reader.command());
        if (!reader.atStatementEnd()) {
          throw reader.tokens.unexpected(reader.tokens.peek(0));
        }
      }
    }
    return commands;
  }

  /** The parts of a name such as {@code public."Clicks"}. */
  public static List<String> qualifiedName(String text) {
    Commands reader = new Commands(text);
    List<String> parts = reader.path();
    if (!reader.tokens.atEnd()) {
      throw ValueErrors.invalid("invalid name syntax: " + ValueErrors.quote(text));
    }
    return parts;
  }

  static void refuseWrite(Token first) {
    if (first.is(WRITES)) {
      throw readOnly(first.text().toUpperCase(Locale.ROOT));
    }
  }

  static TidecubeException readOnly(String statement) {
    return new TidecubeException(
        ErrorCode.READ_ONLY,
        "cannot execute "
            + statement
            + ": Tidecube's SQL is read-only. Send events through Kafka, and change cubes with tidecube apply");
  }

  private Command command() {
    int mark = tokens.mark();
    Token first = tokens.next();
    return switch (first.kind() == Kind.WORD ? first.text() : "") {
      case "set" -> set();
      case "reset" ->
          tokens.accept("all")
              ? new Command.ResetAll()
              : new Command.Assign(setting(), null, false, "RESET");
      case "show" -> new Command.Show(tokens.accept("all") ? null : setting());
      case "discard" ->
          new Command.Discard(
              oneOf("all", "plans", "sequences", "temp", "temporary").toUpperCase(Locale.ROOT));
      case "deallocate" -> {
        tokens.accept("prepare");
        yield new Command.Deallocate(tokens.accept("all") ? null : name());
      }
      case "begin", "start" -> {
        skipAny("work", "transaction");
        yield new Command.Begin(
            transactionModes(), first.is("begin") ? "BEGIN" : "START TRANSACTION");
      }
      case "commit", "end", "rollback", "abort" -> end(first);
      case "savepoint" -> new Command.Savepoint(name());
      case "release" -> new Command.Release(savepoint());
      case "declare" -> declare();
      case "fetch" -> fetch();
      case "close" -> new Command.Close(tokens.accept("all") ? null : name());
      case "unlisten" -> {
        tokens.next();
        yield new Command.Nothing("UNLISTEN");
      }
      default -> {
        tokens.reset(mark);
        yield query();
      }
    };
  }

  private Command.Query query() {
    int start = tokens.mark() == 0 ? 0 : tokens.peek(0).start();
    while (!atStatementEnd()) {
      tokens.next();
    }
    return new Command.Query(sql.substring(start, tokens.peek(0).start()));
  }

  private Command end(Token first) {
    skipAny("work", "transaction");
    if (first.is("rollback") && tokens.accept("to")) {
      return new Command.RollbackTo(savepoint());
    }
    tokens.accept("and", "no", "chain");
    return first.is("commit", "end") ? new Command.Commit() : new Command.Rollback();
  }

  private Command set() {
    boolean session = tokens.accept("session", "characteristics", "as", "transaction");
    if (session || tokens.accept("transaction")) {
      String isolation = transactionModes();
      return isolation == null
          ? new Command.Nothing("SET")
          : new Command.Assign(
              (session ? "default_" : "") + "transaction_isolation", isolation, !session, "SET");
    }
    boolean local = tokens.accept("local");
    if (!tokens.ahead("session", "authorization")) {
      tokens.accept("session");
    }
    boolean phrase = tokens.peek(0).is("time", "session", "role", "names", "schema");
    String name = setting();
    if (!tokens.accept("to") && !tokens.accept("=") && !phrase) {
      throw tokens.unexpected(tokens.peek(0));
    }
    if (tokens.accept("default") || (name.equals("timezone") && tokens.accept("local"))) {
      return new Command.Assign(name, null, local, "SET");
    }
    StringJoiner values = new StringJoiner(", ");
    do {
      values.add(value(name));
    } while (tokens.accept(","));
    return new Command.Assign(name, values.toString(), local, "SET");
  }

  private String value(String setting) {
    if (tokens.peek(1).kind() == Kind.STRING && tokens.accept("interval")) {
      Interval offset = IntervalInput.parse(tokens.next().text());
      skipAny("hour", "to", "minute");
      return Double.toString(offset.micros() / (double) Interval.HOUR);
    }
    String sign = tokens.peek(0).is("+", "-") ? tokens.next().text() : "";
    Token value = tokens.next();
    if (value.kind() == Kind.SYMBOL || value.kind() == Kind.END || value.kind() == Kind.PARAMETER) {
      throw tokens.unexpected(value);
    }
    return setting.equals("search_path") ? Keywords.quoted(value.text()) : sign + value.text();
  }

  /** A setting's name, in lower case. */
  private String setting() {
    if (tokens.accept("time", "zone")) {
      return "timezone";
    }
    if (tokens.accept("transaction", "isolation", "level")) {
      return "transaction_isolation";
    }
    if (tokens.accept("session", "authorization")) {
      return "session_authorization";
    }
    if (tokens.accept("names")) {
      return "client_encoding";
    }
    return tokens.accept("schema")
        ? "search_path"
        : String.join(".", path()).toLowerCase(Locale.ROOT);
  }

  /** Reads any modes, and gives the isolation level if one is among them. */
  private @Nullable String transactionModes() {
    String isolation = null;
    while (!atStatementEnd()) {
      if (tokens.accept("isolation", "level")) {
        isolation = oneOf("serializable", "repeatable", "read");
        isolation +=
            isolation.equals("serializable") ? "" : " " + oneOf("read", "committed", "uncommitted");
      } else if (tokens.accept("read")) {
        oneOf("only", "write");
      } else {
        oneOf(",", "not", "deferrable");
      }
    }
    return isolation;
  }

  private Command declare() {
    String name = name();
    skipAny("insensitive", "asensitive", "no", "scroll");
    tokens.expect("cursor");
    boolean held = tokens.accept("with", "hold");
    tokens.accept("without", "hold");
    tokens.expect("for");
    return new Command.Declare(name, held, query());
  }

  private Command fetch() {
    if (tokens.peek(0).is("prior", "first", "last", "absolute", "relative", "backward", "-")) {
      throw tokens.error(
          tokens.peek(0), ErrorCode.NOT_SUPPORTED, "a cursor can only be read forwards");
    }
    skipAny("forward", "next");
    long rows =
        tokens.accept("all")
            ? Long.MAX_VALUE
            : tokens.peek(0).kind() == Kind.NUMBER
                ? TextInput.parseInteger(tokens.next().text(), SqlType.BIGINT)
                : 1;
    skipAny("from", "in");
    return new Command.Fetch(name(), rows);
  }

  private String savepoint() {
    tokens.accept("savepoint");
    return name();
  }

  private List<String> path() {
    List<String> parts = new ArrayList<>();
    do {
      parts.add(name());
    } while (tokens.accept("."));
    return parts;
  }

  private String name() {
    Token name = tokens.next();
    if (name.kind() != Kind.WORD && name.kind() != Kind.QUOTED_NAME) {
      throw tokens.unexpected(name);
    }
    return name.text();
  }

  private String oneOf(String... words) {
    if (!tokens.peek(0).is(words)) {
      throw tokens.unexpected(tokens.peek(0));
    }
    return tokens.next().text();
  }

  private void skipAny(String... words) {
    while (tokens.peek(0).is(words)) {
      tokens.next();
    }
  }

  private boolean atStatementEnd() {
    return tokens.atEnd() || tokens.ahead(";");
  }
}
