package io.tidecube.postgres;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.SqlColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, and once it has run, the rows that are still to be sent. */
final class Portal {
  private final Prepared statement;
  private final List<@Nullable Object> parameters;
  private final Formats formats;
  private final boolean held;
  private @Nullable Outcome outcome;
  private int sent;

  /** The parameters are text. A held portal outlives its transaction. */
  Portal(Prepared statement, List<@Nullable Object> parameters, Formats formats, boolean held) {
    this.statement = statement;
    this.parameters = parameters;
    this.formats = formats;
    this.held = held;
  }

  Prepared statement() {
    return statement;
  }

  List<@Nullable Object> parameters() {
    return parameters;
  }

  Formats formats() {
    return formats;
  }

  boolean isHeld() {
    return held;
  }

  boolean hasRun() {
    return outcome != null;
  }

  void finish(Outcome result) {
    outcome = result;
  }

  @Nullable List<SqlColumn> columns() {
    return outcome == null ? statement.columns() : outcome.columns();
  }

  /** Up to so many further rows of a portal that has run. It lets go of them all after the last. */
  Outcome take(long limit) {
    Outcome all = requireNonNull(outcome);
    int from = sent;
    sent += (int) Math.min(limit, all.rows().size() - from);
    Outcome part = all.with(all.tag(), all.rows().subList(from, sent));
    if (sent == all.rows().size()) {
      outcome = all.with(all.tag(), List.of());
      sent = 0;
    }
    return part;
  }

  int heldRows() {
    return outcome == null ? 0 : outcome.rows().size();
  }

  long characters() {
    return statement.characters()
        + parameters.stream().mapToLong(value -> String.valueOf(value).length()).sum();
  }
}
