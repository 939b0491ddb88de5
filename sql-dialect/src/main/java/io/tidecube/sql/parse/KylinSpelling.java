package io.tidecube.sql.parse;

import io.tidecube.sql.SqlTable;
import io.tidecube.sql.parse.Token.Kind;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** A query as Kylin's clients write it: with {@code ?} for parameters, and the schema DEFAULT. */
public final class KylinSpelling {
  public static final String CATALOG = "defaultCatalog";
  public static final String SCHEMA = "DEFAULT";

  private final StringBuilder respelled = new StringBuilder();
  private final Set<String> quotedNames = new HashSet<>();
  private int parameters;
  private boolean hasLimit;
  private boolean hasOffset;

  /** Strings and comments stay as they are, and so do the lines that errors refer to. */
  public KylinSpelling(String sql) {
    Tokens tokens = new Tokens(sql);
    int copied = 0;
    int depth = 0;
    while (!tokens.atEnd() && !onlySemicolonsRemain(tokens)) {
      Token token = tokens.next();
      respelled.append(sql, copied, token.start());
      copied = token.end();
      String written = sql.substring(token.start(), token.end());
      if (qualifies(token, CATALOG, tokens)) {
        copied = tokens.next().end();
        respelled.append(" ".repeat(copied - token.start()));
      } else if (qualifies(token, SCHEMA, tokens)) {
        respelled.append((" %" + (written.length() - 1) + "s").formatted(SqlTable.DEFAULT_SCHEMA));
      } else if (token.kind() == Kind.SYMBOL) {
        written
            .chars()
            .forEach(
                c ->
                    respelled.append(c == '?' ? " $" + ++parameters + " " : Character.toString(c)));
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      } else {
        respelled.append(written);
        boolean clause = depth == 0 && !tokens.peek(-2).is(".", "as");
        hasLimit |= clause && token.is("limit", "fetch");
        hasOffset |= clause && token.is("offset");
        if (token.kind() == Kind.QUOTED_NAME) {
          quotedNames.add(token.text());
        }
      }
    }
  }

  private static boolean onlySemicolonsRemain(Tokens tokens) {
    int distance = 0;
    while (!tokens.peek(-1).is(";") && tokens.peek(distance).is(";")) {
      distance++;
    }
    return tokens.peek(distance).kind() == Kind.END;
  }

  private static boolean qualifies(Token token, String name, Tokens rest) {
    return (token.kind() == Kind.WORD || token.kind() == Kind.QUOTED_NAME)
        && token.text().equalsIgnoreCase(name)
        && rest.ahead(".");
  }

  /**
   * The query in the dialect. A limit or offset counts if it is positive and the query has none.
   */
  public String sql(long limit, long offset) {
    return respelled
        + (limit > 0 && !hasLimit ? " LIMIT " + limit : "")
        + (offset > 0 && !hasOffset ? " OFFSET " + offset : "");
  }

  /** A result column's name, in upper case unless the query wrote it in quotes. */
  public String label(String column) {
    return quotedNames.contains(column) ? column : column.toUpperCase(Locale.ROOT);
  }
}
