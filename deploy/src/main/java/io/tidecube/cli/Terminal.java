package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.TidecubeException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command's streams. Results go to {@code out}, and all else to {@code err}. Text from events
 * never reaches either with its control characters intact.
 *
 * @param interactive whether a person types the input and watches the output
 * @param watched whether {@code err} is a screen, whatever the other two are
 */
record Terminal(
    InputStream in, PrintWriter out, PrintWriter err, boolean interactive, boolean watched) {
  private static final int BAR_WIDTH = 30;

  /** What moves the cursor, starts an escape sequence or reorders text; tab and line feed aside. */
  private static final Pattern CONTROL =
      Pattern.compile("[\\x00-\\x08\\x0b-\\x1f\\x7f-\\x9f\\u2028-\\u202e\\u2066-\\u2069]");

  /** With all three streams on a screen, or none. */
  Terminal(InputStream in, PrintWriter out, PrintWriter err, boolean interactive) {
    this(in, out, err, interactive, interactive);
  }

  @SuppressWarnings("SystemConsoleNull") // The launcher chooses the console that is null in a pipe.
  static boolean attended() {
    return System.console() != null;
  }

  /** Java cannot tell this by itself, so the launcher says. */
  static boolean errorsAreWatched() {
    String told = System.getProperty("tidecube.stderr.terminal");
    return told == null ? attended() : Boolean.parseBoolean(told);
  }

  /** Writes control characters as JSON would, but keeps tabs and line feeds. */
  static String inert(String text) {
    return CONTROL
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    String.format(Locale.ROOT, "\\u%04x", (int) found.group().charAt(0))));
  }

  /** Like {@link #inert}, and on one line. */
  static String oneLine(String text) {
    return inert(text.replace("\n", "\\n").replace("\r", "\\r").replace("\t", "\\t"));
  }

  /** A share from 0 to 1, drawn. */
  static String bar(double share) {
    int filled = (int) Math.round(BAR_WIDTH * Math.min(1, share));
    return "["
        + "#".repeat(filled)
        + "-".repeat(BAR_WIDTH - filled)
        + "] "
        + Math.round(100 * Math.min(1, share))
        + "%";
  }

  /** Asks a question, and tells whether the answer was yes. */
  boolean confirms(String question) {
    err.print(inert(question) + " [y/N] ");
    err.flush();
    Scanner typed = new Scanner(in, UTF_8);
    return typed.hasNextLine() && typed.nextLine().strip().matches("(?i)y(es)?");
  }

  void print(String line) {
    out.println(inert(line));
  }

  void say(String line) {
    out.flush();
    err.println(inert(line));
  }

  void error(TidecubeException failure) {
    say("Error: " + failure.getMessage());
  }

  /**
   * Shows a line that the next one overwrites, if anybody is watching. The empty line clears it.
   */
  void progress(String line) {
    if (watched) {
      err.print("\r\033[K" + oneLine(line));
      err.flush();
    }
  }
}
