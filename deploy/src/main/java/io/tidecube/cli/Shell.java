package io.tidecube.cli;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal.Signal;
import org.jline.terminal.Terminal.SignalHandler;

/** Reads and answers queries until the user leaves. An error or a Ctrl-C ends only its query. */
final class Shell {
  private static final String FAREWELL = "(?is)(.*\\n)?\\h*\\\\q|(quit|exit);?";
  private static final String ORDER = "(?is)\\\\.*|help;?";
  private static final String HELP =
      """
      End a query with a semicolon. It may span lines.
        Tab                      completes tables, columns and keywords
        Up, Down, Ctrl-R         go through the history, and search it
        Ctrl-C                   cancels the running query, or clears the line
        \\d                       lists the cubes and lookups
        \\d NAME                  lists the columns of one
        \\format table|csv|json   chooses how answers are shown
        \\q or Ctrl-D             leaves""";

  private final Terminal terminal;
  private final org.jline.terminal.Terminal screen;
  private final Map<String, String> environment;
  private final ShellWords words = new ShellWords();
  private SqlSession session;

  Shell(
      Terminal terminal,
      org.jline.terminal.Terminal screen,
      SqlSession session,
      Map<String, String> environment) {
    this.terminal = terminal;
    this.screen = screen;
    this.session = session;
    this.environment = environment;
  }

  void run() {
    words.learn(session.api());
    terminal.say(
        "Tables: "
            + (words.tables().isEmpty() ? "none yet" : String.join(", ", words.tables().keySet()))
            + ". End each query with a semicolon. Type \\? for help, and \\q to leave.");
    LineReader reader = reader();
    while (true) {
      try {
        String typed = reader.readLine("tidecube> ").strip();
        if (typed.matches(FAREWELL)) {
          return;
        }
        answer(typed);
      } catch (UserInterruptException cleared) {
        Thread.interrupted();
      } catch (EndOfFileException left) {
        return;
      }
    }
  }

  private LineReader reader() {
    LineReaderBuilder reader =
        LineReaderBuilder.builder()
            .terminal(screen)
            .parser(new WholeStatements())
            .completer(words)
            .history(new ShellHistory(environment))
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "       -> ")
            .option(LineReader.Option.CASE_INSENSITIVE, true)
            .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
            // In SQL, ! and \ mean what they say.
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false);
    try {
      ShellHistory.privateFile(environment)
          .ifPresent(file -> reader.variable(LineReader.HISTORY_FILE, file));
    } catch (IOException | UnsupportedOperationException unusable) {
      terminal.say(
          "Note: No history is kept (" + unusable + "). Name another file in TIDECUBE_HISTORY.");
    }
    return reader.build();
  }

  private void answer(String typed) {
    Thread shell = Thread.currentThread();
    SignalHandler usual = screen.handle(Signal.INT, unused -> session.api().hangUp(shell));
    try {
      if (typed.matches(ORDER)) {
        obey(typed.replaceFirst(";$", "").split("\\s+", 2));
      } else {
        new Statements().add(typed).forEach(sql -> session.ask(terminal, sql));
      }
    } catch (RuntimeException failure) {
      // A call that is hung up on can fail in any way.
      if (!shell.isInterrupted()) {
        if (!(failure instanceof TidecubeException known)) {
          throw failure;
        }
        terminal.error(known);
      }
    } finally {
      screen.handle(Signal.INT, usual);
      terminal.out().flush();
    }
    if (Thread.interrupted()) {
      terminal.say("Cancelled.");
    }
  }

  private void obey(String[] order) {
    String argument = order.length > 1 ? order[1].strip() : "";
    switch (order[0].toLowerCase(Locale.ROOT)) {
      case "\\?", "\\h", "help" -> terminal.print(HELP);
      case "\\d", "\\dt" -> describe(argument);
      case "\\format" ->
          session =
              session.showing(
                  Stream.of(ResultFormat.values())
                      .filter(format -> format.name().equalsIgnoreCase(argument))
                      .findFirst()
                      .orElseThrow(() -> mistake("\\format takes table, csv or json.")));
      default -> throw mistake("There is no command " + order[0] + ". Type \\? for help.");
    }
  }

  private void describe(String name) {
    words.learn(session.api());
    Map<String, Map<String, String>> tables = words.tables();
    Map<String, String> columns = tables.get(name);
    Table table = name.isEmpty() ? new Table("table", "columns") : new Table("column", "type");
    if (name.isEmpty()) {
      tables.forEach((each, its) -> table.add(each, String.join(", ", its.keySet())));
    } else if (columns != null) {
      columns.forEach((column, type) -> table.add(column, type));
    } else {
      throw mistake("There is no table " + name + "." + Names.didYouMean(name, tables.keySet()));
    }
    table.print(terminal);
  }

  private static TidecubeException mistake(String message) {
    return new TidecubeException(ErrorCode.INVALID_REQUEST, message);
  }

  /** Keeps the editor open until the statement ends, so that it is edited and recalled as one. */
  private static final class WholeStatements extends DefaultParser {
    WholeStatements() {
      setQuoteChars(new char[0]);
      setEscapeChars(new char[0]);
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
      String typed = line.strip();
      if (context == ParseContext.ACCEPT_LINE
          && !typed.matches(FAREWELL)
          && !typed.matches(ORDER)) {
        Statements statements = new Statements();
        List<String> unused = statements.add(line);
        if (statements.unfinished()) {
          throw new EOFError(-1, -1, "The statement has not ended.");
        }
      }
      return super.parse(line, cursor, context);
    }

    @Override
    public boolean isDelimiterChar(CharSequence line, int at) {
      return !Character.isJavaIdentifierPart(line.charAt(at));
    }
  }
}
