package io.tidecube.postgres;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.postgres.Replies.Signal;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.function.TextFunctions;
import io.tidecube.sql.parse.Command;
import io.tidecube.sql.parse.Commands;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers the messages of a client that has been let in: simple queries, and the extended steps.
 */
final class Conversation {
  private final Inbox inbox;
  private final Replies replies;
  private final ClientSession session;
  private final Interruptions interruptions;

  /** After an extended step fails, all is ignored up to the next Sync. */
  private boolean skipping;

  Conversation(Inbox inbox, Replies replies, ClientSession session, Interruptions interruptions) {
    this.inbox = inbox;
    this.replies = replies;
    this.session = session;
    this.interruptions = interruptions;
  }

  /** Returns when the client says goodbye. An exception ends the connection. */
  void run() throws IOException {
    ready();
    for (Message message = inbox.next(); message.type() != 'X'; message = inbox.next()) {
      char type = message.type();
      if ("QPBDECHSF".indexOf(type) < 0) {
        throw WireException.violation("invalid frontend message type " + (int) type);
      }
      if (type == 'S') {
        skipping = false;
        ready();
      } else if (!skipping) {
        boolean succeeded = attempt(message);
        if (type == 'Q' || type == 'F') {
          ready();
        } else {
          skipping = !succeeded;
        }
      }
    }
  }

  private void ready() throws IOException {
    Transaction transaction = session.transaction();
    if (!transaction.inBlock()) {
      transaction.end(true);
    }
    session.settings().report(replies);
    replies.ready(transaction.status());
  }

  private boolean attempt(Message message) throws IOException {
    try {
      switch (message.type()) {
        case 'Q' -> query(message);
        case 'P' -> parse(message);
        case 'B' -> bind(message);
        case 'D' -> describe(message);
        case 'E' -> execute(message);
        case 'C' -> close(message);
        case 'H' -> replies.flush();
        default ->
            throw new WireException(
                "0A000", "function call messages are not supported. Use SELECT");
      }
      return true;
    } catch (RuntimeException failure) {
      if (failure instanceof TidecubeException known && known.code() == ErrorCode.UNAUTHENTICATED) {
        throw failure;
      }
      session.transaction().fail();
      replies.failure("ERROR", failure);
      return false;
    }
  }

  private void query(Message message) throws IOException {
    session.statements().remove("");
    session.portals().remove("");
    List<Command> commands = Commands.parse(message.string());
    if (commands.isEmpty()) {
      replies.signal(Signal.EMPTY_QUERY);
    }
    for (Command command : commands) {
      session.refreshCaller();
      send(
          new Portal(Prepared.immediate(command), List.of(), Formats.TEXT, false),
          Long.MAX_VALUE,
          true);
    }
  }

  private void parse(Message message) throws IOException {
    String name = message.string();
    String sql = message.string();
    List<Long> typeOids = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      typeOids.add(Integer.toUnsignedLong(message.int32()));
    }
    if (name.isEmpty()) {
      session.statements().remove(name);
    }
    session.refreshCaller();
    Prepared statement = session.prepare(sql, typeOids);
    session.statements().add(name, statement, statement.characters());
    replies.signal(Signal.PARSED);
  }

  private void bind(Message message) throws IOException {
    String name = message.string();
    Prepared statement = session.statements().get(message.string());
    session.transaction().checkTakes(statement.command());
    Formats formats = Formats.read(message);
    int count = message.count();
    formats.checkFits(count);
    if (count != statement.parameterOids().size()) {
      throw WireException.violation(
          "bind message supplies %s parameters, but the statement requires %s"
              .formatted(count, statement.parameterOids().size()));
    }
    List<@Nullable Object> parameters = new ArrayList<>();
    long characters = 0;
    for (int i = 0; i < count; i++) {
      Message value = message.value();
      String text =
          value == null
              ? null
              : formats.isBinary(i)
                  ? BinaryInput.text(value, statement.parameterOids().get(i))
                  : value.rest();
      characters += text == null ? 0 : text.length();
      TextFunctions.checkLength(characters);
      parameters.add(text);
    }
    Portal portal = new Portal(statement, parameters, Formats.read(message), false);
    List<SqlColumn> columns = session.columnsOf(statement);
    if (columns != null) {
      portal.formats().checkFits(columns.size());
    }
    session.portals().add(name, portal, portal.characters());
    replies.signal(Signal.BOUND);
  }

  private void describe(Message message) throws IOException {
    List<SqlColumn> columns;
    Formats formats = Formats.TEXT;
    if (namesStatement(message)) {
      Prepared statement = session.statements().get(message.string());
      columns = session.columnsOf(statement);
      replies.parameters(statement.parameterOids());
    } else {
      Portal portal = session.portals().get(message.string());
      columns = portal.hasRun() ? portal.columns() : session.columnsOf(portal.statement());
      formats = portal.formats();
    }
    if (columns == null) {
      replies.signal(Signal.NO_DATA);
    } else {
      replies.columns(columns, formats);
    }
  }

  private void close(Message message) throws IOException {
    (namesStatement(message) ? session.statements() : session.portals()).remove(message.string());
    replies.signal(Signal.CLOSED);
  }

  private static boolean namesStatement(Message message) {
    byte kind = message.int8();
    if (kind != 'S' && kind != 'P') {
      throw WireException.violation("invalid message subtype " + kind);
    }
    return kind == 'S';
  }

  private void execute(Message message) throws IOException {
    session.refreshCaller();
    Portal portal = session.portals().get(message.string());
    int limit = message.int32();
    if (portal.statement().command() == null) {
      replies.signal(Signal.EMPTY_QUERY);
    } else {
      send(portal, limit > 0 ? limit : Long.MAX_VALUE, false);
    }
  }

  private void send(Portal portal, long limit, boolean withColumns) throws IOException {
    interruptions.during(
        session.settings().timeoutMillis(),
        cancellation -> {
          Outcome outcome = session.read(portal, limit, cancellation);
          List<SqlColumn> columns = outcome.columns();
          if (columns != null) {
            if (withColumns) {
              replies.columns(columns, portal.formats());
            }
            for (Object[] row : outcome.rows()) {
              cancellation.check();
              replies.row(row, columns, portal.formats(), outcome.zone());
            }
          }
          if (portal.heldRows() > 0) {
            replies.signal(Signal.SUSPENDED);
          } else {
            replies.completed(outcome.completion());
          }
        });
  }
}
