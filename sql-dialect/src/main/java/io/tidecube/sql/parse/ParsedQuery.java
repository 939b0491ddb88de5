package io.tidecube.sql.parse;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.Casing;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.parser.babel.ParseException;
import org.apache.calcite.sql.parser.babel.SqlBabelParserImpl;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/** One query as Babel parsed it, with the way back from its nodes to what the user wrote. */
public final class ParsedQuery {
  static final int MAX_CHARS = 1_000_000;
  public static final int MAX_DEPTH = 100;

  /**
   * The table that stands for a missing FROM. No name that a user writes can hold its first
   * character.
   */
  static final String NO_TABLE = "\1none";

  private static final SqlParser.Config BABEL =
      SqlParser.config()
          .withParserFactory(SqlBabelParserImpl.FACTORY)
          .withConformance(SqlConformanceEnum.BABEL)
          .withUnquotedCasing(Casing.TO_LOWER)
          .withIdentifierMaxLength(1000);

  private final String sql;
  private final boolean explain;
  private final SqlNode root;
  private final StringBuilder respelled = new StringBuilder();
  private final TreeMap<Integer, Token> origins = new TreeMap<>();
  private final List<String> strings = new ArrayList<>();
  private final List<Integer> parameters = new ArrayList<>();

  public ParsedQuery(String sql) {

    this.sql = sql;
    Tokens tokens = new Tokens(sql);
    explain = tokens.accept("explain");
    checkIsQuery(tokens);
    new Respeller(tokens).sequence(";", false).forEach(this::write);
    Token end = tokens.peek(0);
    while (tokens.ahead(";")) {
      tokens.next();
    }
    if (!tokens.atEnd()) {
      throw tokens.error(tokens.peek(0), ErrorCode.NOT_SUPPORTED, "send one statement at a time");
    }
    try {
      root = SqlParser.create(respelled.toString(), BABEL).parseStmt();
    } catch (SqlParseException failure) {
      if (failure.getCause() instanceof StackOverflowError) {
        throw tooDeep();
      }

      throw tokens.unexpected(culprit(failure, end));
    }
  }

  /** Babel looks ahead, and blames the first token of the run in which the last did not fit. */
  private Token culprit(SqlParseException failure, Token end) {
    if (!(failure.getCause() instanceof ParseException cause) || cause.currentToken == null) {
      return failure.getPos() == null ? end : origin(failure.getPos().getColumnNum());
    }
    int run =
        Stream.of(cause.expectedTokenSequences).mapToInt(kinds -> kinds.length).max().orElse(1);
    var token = cause.currentToken.next;
    for (; run > 1 && token.next != null; run--) {
      token = token.next;
    }
    return token.image.isEmpty() ? end : origin(token.beginColumn);
  }

  private static void checkIsQuery(Tokens tokens) {
    Token first = tokens.peek(0);
    Commands.refuseWrite(first);
    if (first.is("call", "set", "show", "begin", "analyze", "prepare", "execute", "listen", "do")) {
      throw tokens.error(
          first,
          ErrorCode.NOT_SUPPORTED,
          first.text().toUpperCase(Locale.ROOT) + " is not supported: only queries can be run");
    }
    if (!first.is("select", "with", "values", "(")) {
      throw tokens.unexpected(first);
    }
  }

  private void write(Piece piece) {
    if (!piece.parts().isEmpty()) {
      piece.parts().forEach(this::write);
      return;
    }
    origins.put(respelled.length() + 1, piece.origin());
    if (piece.role() == Piece.Role.STRING) {
      respelled.append('\'').append(strings.size()).append("' ");
      strings.add(piece.text());
    } else {
      respelled.append(piece.text()).append(' ');
      if (piece.text().equals("?")) {
        parameters.add(Integer.parseInt(piece.origin().text()));
      }
    }
  }

  private Token origin(int column) {
    return origins.floorEntry(Math.max(1, column)).getValue();
  }

  public SqlNode root() {
    return root;
  }

  public boolean explain() {
    return explain;
  }

  public boolean hasFrom(SqlSelect select) {
    return select.getFrom() != null
        && !(select.getFrom() instanceof SqlIdentifier table && table.names.contains(NO_TABLE));
  }

  /** The text of a string literal, for which Babel was given a number. */
  public String text(SqlNode literal) {
    return strings.get(Integer.parseInt(((SqlLiteral) literal).getValueAs(String.class)));
  }

  /** The n of a parameter that was written as {@code $n}. */
  public int number(SqlDynamicParam parameter) {
    return parameters.get(parameter.getIndex());
  }

  /** Whether the user wrote this word where the node starts. */
  public boolean wrote(String word, SqlNode node) {
    return origin(node.getParserPosition().getColumnNum()).is(word);
  }

  /** Whether the user wrote this word anywhere, without quotes. */
  public boolean wrote(String word) {
    return origins.values().stream().anyMatch(token -> token.is(word));
  }

  /** An error at a column of Calcite's, or at no place if that is not positive. */
  public TidecubeException error(int column, ErrorCode code, String message) {
    return column > 0
        ? error(sql, origin(column).start(), code, message)
        : new TidecubeException(code, message);
  }

  static TidecubeException error(String sql, int offset, ErrorCode code, String message) {
    long line = 1 + sql.chars().limit(offset).filter(c -> c == '\n').count();
    int column = offset - sql.lastIndexOf('\n', offset - 1);
    return new TidecubeException(code, message + " (line " + line + ", column " + column + ")");
  }

  public static TidecubeException tooDeep() {
    return new TidecubeException(
        ErrorCode.LIMIT_EXCEEDED,
        "the query is nested too deeply: the limit is %s levels of parentheses and %s of operators"
            .formatted(MAX_DEPTH, 3 * MAX_DEPTH));
  }
}
