package io.tidecube.sql.parse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Part of the respelled statement: one token, or a sequence of pieces.
 *
 * @param origin the user's token, at which errors in this piece are reported
 */
record Piece(Role role, String text, Token origin, List<Piece> parts, int depth) {
  enum Role {
    /** Anything that an operator can apply to. */
    OPERAND,
    /** An operand whose text is to be kept from Babel, which reads strings in its own way. */
    STRING,
    KEYWORD,
    SYMBOL
  }

  static Piece of(Role role, String text, Token origin) {
    return new Piece(role, text, origin, List.of(), 0);
  }

  /** Babel reserves many words that PostgreSQL does not, so every name is quoted. */
  static Piece name(String name, Token origin) {
    return of(Role.OPERAND, '"' + name.replace("\"", "\"\"") + '"', origin);
  }

  static Piece operand(List<Piece> parts) {
    int depth = 0;
    for (Piece part : parts) {
      depth = Math.max(depth, part.depth + 1);
    }
    if (depth > 4 * ParsedQuery.MAX_DEPTH) {
      throw ParsedQuery.tooDeep();
    }
    return new Piece(Role.OPERAND, "", parts.get(0).origin, List.copyOf(parts), depth);
  }

  static Piece operand(Piece... parts) {
    return operand(List.of(parts));
  }

  static Piece call(String function, Token origin, List<Piece> arguments) {
    List<Piece> parts =
        new ArrayList<>(List.of(name(function, origin), of(Role.SYMBOL, "(", origin)));
    for (Piece argument : arguments) {
      if (parts.size() > 2) {
        parts.add(of(Role.SYMBOL, ",", origin));
      }
      parts.add(argument);
    }
    parts.add(of(Role.SYMBOL, ")", origin));
    return operand(parts);
  }

  boolean isOperand() {
    return role == Role.OPERAND || role == Role.STRING;
  }

  /** Whether this is one of the given keywords or symbols. */
  boolean is(String... texts) {
    return !isOperand() && Arrays.asList(texts).contains(text);
  }
}
