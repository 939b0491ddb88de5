package io.tidecube.sql.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits a statement into tokens by PostgreSQL's rules, dropping comments. */
final class Lexer {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`?";
  private static final Pattern NUMBER =
      Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
  private static final Pattern DOLLAR =
      Pattern.compile("\\$(?:(\\d{1,5}+)|(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$)");
  private static final Pattern CODE =
      Pattern.compile("[0-7]{1,3}|x\\p{XDigit}{1,2}|u\\p{XDigit}{4}|U00\\p{XDigit}{6}");

  private final String sql;
  private int at;

  private Lexer(String sql) {
    this.sql = sql;
  }

  /** The tokens, of which the last is END. */
  static List<Token> tokens(String sql) {
    Lexer lexer = new Lexer(sql);
    List<Token> tokens = new ArrayList<>();
    while (lexer.skipBlanks()) {
      tokens.add(lexer.next());
    }
    tokens.add(new Token(Kind.END, "", sql.length(), sql.length()));
    return tokens;
  }

  private boolean skipBlanks() {
    while (at < sql.length()) {
      if (Character.isWhitespace(sql.charAt(at)) || "\uFEFF\u00A0".indexOf(sql.charAt(at)) >= 0) {
        at++;
      } else if (sql.startsWith("--", at)) {
        while (at < sql.length() && "\r\n".indexOf(sql.charAt(at)) < 0) {
          at++;
        }
      } else if (sql.startsWith("/*", at)) {
        skipComment();
      } else {
        return true;
      }
    }
    return false;
  }

  private void skipComment() {
    int start = at;
    int depth = 0;
    do {
      if (at >= sql.length()) {
        throw error("unterminated /* comment", start);
      }
      int change = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
    } while (depth > 0);
  }

  private Token next() {
    int start = at;
    char c = sql.charAt(at);
    if (c == '\'' || ((c == 'e' || c == 'E') && sql.startsWith("'", at + 1))) {
      at += c == '\'' ? 0 : 1;
      return new Token(Kind.STRING, quoted('\'', c != '\''), start, at);
    }
    if (c == '"') {
      String name = quoted('"', false);
      if (name.isEmpty() || name.chars().anyMatch(Character::isISOControl)) {
        throw error("a quoted name cannot be empty or hold control characters", start);
      }
      return new Token(Kind.QUOTED_NAME, name, start, at);
    }
    if (startsWord(c)) {
      while (at < sql.length()
          && (startsWord(sql.charAt(at)) || "0123456789$".indexOf(sql.charAt(at)) >= 0)) {
        at++;
      }
      return new Token(Kind.WORD, sql.substring(start, at).toLowerCase(Locale.ROOT), start, at);
    }
    Matcher number = here(NUMBER);
    if (number != null) {
      if (at < sql.length() && startsWord(sql.charAt(at))) {
        throw error("trailing junk after numeric literal", start);
      }
      return new Token(Kind.NUMBER, number.group(), start, at);
    }
    Matcher dollar = c == '$' ? here(DOLLAR) : null;
    return dollar == null ? symbol() : dollar(dollar, start);
  }

  private static boolean startsWord(char c) {
    return c == '_' || Character.isLetter(c) || c > 0xA0;
  }

  private @Nullable Matcher here(Pattern pattern) {
    Matcher match = pattern.matcher(sql).region(at, sql.length());
    if (!match.lookingAt()) {
      return null;
    }
    at = match.end();
    return match;
  }

  private Token dollar(Matcher dollar, int start) {
    if (dollar.group(1) != null) {
      return new Token(Kind.PARAMETER, dollar.group(1), start, at);
    }
    int close = sql.indexOf(dollar.group(), at);
    if (close < 0) {
      throw error("unterminated dollar-quoted string", start);
    }
    at = close + dollar.group().length();
    return new Token(Kind.STRING, sql.substring(dollar.end(), close), start, at);
  }

  private Token symbol() {
    int start = at;
    while (at < Math.min(sql.length(), start + 8)
        && OPERATOR_CHARACTERS.indexOf(sql.charAt(at)) >= 0
        && !sql.startsWith("--", at)
        && !sql.startsWith("/*", at)) {
      at++;
    }
    // The sign in "a<-1" belongs to the number.
    boolean plain = sql.substring(start, at).chars().allMatch(c -> "+-*/<>=".indexOf(c) >= 0);
    while (plain && at > start + 1 && "+-".indexOf(sql.charAt(at - 1)) >= 0) {
      at--;
    }
    if (at == start) {
      at += sql.startsWith("::", at) ? 2 : 1;
    }
    String text = sql.substring(start, at);
    return new Token(Kind.SYMBOL, text.equals("!=") ? "<>" : text, start, at);
  }

  private String quoted(char quote, boolean backslashes) {
    int start = at++;
    StringBuilder text = new StringBuilder();
    while (at < sql.length()) {
      char c = sql.charAt(at++);
      if (c == '\\' && backslashes && at < sql.length()) {
        text.append(escaped());
      } else if (c != quote) {
        text.append(c);
      } else if (at < sql.length() && sql.charAt(at) == quote) {
        text.append(sql.charAt(at++));
      } else if (!UTF_8.newEncoder().canEncode(text)) {
        throw error("invalid Unicode surrogate pair", start);
      } else {
        return text.toString();
      }
    }
    throw error("unterminated quoted " + (quote == '"' ? "name" : "string"), start);
  }

  private String escaped() {
    int start = at;
    Matcher code = here(CODE);
    if (code == null) {
      char c = sql.charAt(at++);
      int control = "bfnrt".indexOf(c);
      return String.valueOf(control < 0 ? c : "\b\f\n\r\t".charAt(control));
    }
    boolean octal = Character.isDigit(sql.charAt(start));
    int value = Integer.parseInt(sql, octal ? start : start + 1, at, octal ? 8 : 16);
    boolean unicode = Character.toLowerCase(sql.charAt(start)) == 'u';
    if (value == 0 || value > (unicode ? Character.MAX_CODE_POINT : 127)) {
      throw error("invalid escape: write a character beyond ASCII as \\uXXXX", start);
    }
    return Character.toString(value);
  }

  private TidecubeException error(String message, int offset) {
    return ParsedQuery.error(sql, offset, ErrorCode.SYNTAX_ERROR, message);
  }
}
