package io.tidecube.cube;

import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A measure as it is written: a word, with or without arguments. A list in parentheses has an empty
 * word.
 */
record Call(String word, boolean hasArguments, List<Call> arguments) {
  private static final int MAX_LENGTH = 2000;
  private static final int MAX_DEPTH = 4;
  private static final Pattern WORD = Pattern.compile("((?:\"[^\"]*+\"|[^\"(),]++)*+)(\\(?)");
  private static final Pattern SEPARATOR = Pattern.compile("\\s*+([,)])");

  static Call parse(Setting where) {
    String text = where.text("a list of measures such as sum(amount)").strip();
    Parser parser = new Parser(where, text);
    if (text.length() > MAX_LENGTH) {
      throw parser.malformed();
    }
    Call call = parser.call(0);
    if (parser.position < text.length() || !call.hasArguments) {
      throw parser.malformed();
    }
    return call;
  }

  boolean is(String keyword) {
    return !hasArguments && Setting.fold(word).equals(keyword);
  }

  /** The word as a column's name, which may be in double quotes. */
  String name() {
    return word.length() > 1 && word.startsWith("\"") && word.endsWith("\"")
        ? word.substring(1, word.length() - 1).replace("\"\"", "\"")
        : word;
  }

  private static final class Parser {
    private final Setting where;
    private final String text;
    private int position;

    Parser(Setting where, String text) {
      this.where = where;
      this.text = text;
    }

    Call call(int depth) {
      Matcher word = take(WORD);
      List<Call> arguments = new ArrayList<>();
      if (!word.group(2).isEmpty()) {
        if (depth == MAX_DEPTH) {
          throw malformed();
        }
        do {
          arguments.add(call(depth + 1));
        } while (take(SEPARATOR).group(1).equals(","));
      }
      return new Call(word.group(1).strip(), !arguments.isEmpty(), arguments);
    }

    private Matcher take(Pattern pattern) {
      Matcher matcher = pattern.matcher(text).region(position, text.length());
      if (!matcher.lookingAt()) {
        throw malformed();
      }
      position = matcher.end();
      return matcher;
    }

    TidecubeException malformed() {
      return where.error(
          Setting.quoted(text)
              + " is not a measure. Write one function of a column for each item, such as"
              + " sum(amount), with its parentheses closed.");
    }
  }
}
