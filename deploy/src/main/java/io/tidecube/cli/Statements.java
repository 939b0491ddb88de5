package io.tidecube.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into statements as its lines arrive, at semicolons outside quotes and comments. */
final class Statements {
  /** What opens a quotation or a comment, or ends a statement. */
  private static final Pattern MARK =
      Pattern.compile("(?<![\\w$])(?:[eE]'|\\$(?:[A-Za-z_]\\w*)?\\$)|--|/\\*|['\";]");

  private final StringBuilder pending = new StringBuilder();

  /** How much of the pending text has been scanned, and lies outside quotes and comments. */
  private int scanned;

  private boolean hasCode;

  /** Adds a line, and returns the statements that it completes. */
  List<String> add(String line) {
    pending.append(line).append('\n');
    List<String> complete = new ArrayList<>();
    while (true) {
      Matcher mark = MARK.matcher(pending);
      boolean found = mark.find(scanned);
      hasCode |= !pending.substring(scanned, found ? mark.start() : pending.length()).isBlank();
      if (!found) {
        scanned = pending.length();
        return complete;
      }
      String opening = mark.group();
      if (opening.equals(";")) {
        take(mark.start(), mark.end()).ifPresent(complete::add);
        continue;
      }
      int end = endOf(opening, mark.end());
      hasCode |= end < 0 ? !opening.equals("/*") : !opening.equals("--") && !opening.equals("/*");
      if (end < 0) {
        scanned = mark.start();
        return complete;
      }
      scanned = end;
    }
  }

  /** Whether a statement or a comment has begun and not ended. */
  boolean unfinished() {
    return hasCode || scanned < pending.length();
  }

  /** The last statement, which needs no semicolon. */
  Optional<String> finish() {
    hasCode = unfinished();
    return take(pending.length(), pending.length());
  }

  private Optional<String> take(int end, int next) {
    Optional<String> statement =
        hasCode ? Optional.of(pending.substring(0, end).strip()) : Optional.empty();
    pending.delete(0, next);
    scanned = 0;
    hasCode = false;
    return statement;
  }

  /** Where a quotation or comment ends, or -1 if it does not yet. */
  private int endOf(String opening, int from) {
    boolean backslashes = opening.equalsIgnoreCase("e'");
    String closing =
        switch (opening) {
          case "--" -> "\n";
          case "/*" -> "*/";
          default -> backslashes ? "'" : opening;
        };
    int at = from;
    while (at + closing.length() <= pending.length()) {
      if (backslashes && (pending.charAt(at) == '\\' || holds(at, "''"))) {
        at += 2;
      } else if (holds(at, closing)) {
        return at + closing.length();
      } else {
        at++;
      }
    }
    return -1;
  }

  private boolean holds(int at, String text) {
    return at + text.length() <= pending.length()
        && text.contentEquals(pending.subSequence(at, at + text.length()));
  }
}
