package io.tidecube.sql.parse;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.ValueErrors;
import java.util.List;

/** A cursor over a statement's tokens. */
final class Tokens {
  private final String sql;
  private final List<Token> tokens;
  private int at;

  Tokens(String sql) {
    if (sql.length() > ParsedQuery.MAX_CHARS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "a query cannot be longer than " + ParsedQuery.MAX_CHARS + " characters");
    }
    this.sql = sql;
    this.tokens = Lexer.tokens(sql);
  }

  /** The token at a distance from the next one, or END. */
  Token peek(int distance) {
    int index = at + distance;
    return tokens.get(index < 0 || index >= tokens.size() ? tokens.size() - 1 : index);
  }

  Token next() {
    Token token = peek(0);
    at++;
    return token;
  }

  boolean atEnd() {
    return peek(0).kind() == Token.Kind.END;
  }

  boolean ahead(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  boolean accept(String... sequence) {
    boolean found = ahead(sequence);
    at += found ? sequence.length : 0;
    return found;
  }

  Token expect(String text) {
    if (!ahead(text)) {
      throw unexpected(peek(0));
    }
    return next();
  }

  int mark() {
    return at;
  }

  void reset(int mark) {
    at = mark;
  }

  TidecubeException unexpected(Token token) {
    return error(
        token,
        ErrorCode.SYNTAX_ERROR,
        token.kind() == Token.Kind.END
            ? "syntax error at end of input"
            : "syntax error at or near "
                + ValueErrors.quote(sql.substring(token.start(), token.end())));
  }

  TidecubeException error(Token token, ErrorCode code, String message) {
    return ParsedQuery.error(sql, token.start(), code, message);
  }
}
