package io.tidecube.sql.parse;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.parse.Piece.Role;
import io.tidecube.sql.parse.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Respells PostgreSQL's tokens so that Babel reads them as PostgreSQL would. A word stays a keyword
 * only where PostgreSQL takes it for one, so none of Calcite's own syntax can be reached. What
 * Babel has no syntax for becomes a call of a function whose name starts with a dollar sign.
 */
final class Respeller {
  private static final int MAX_OPERATORS = 10_000;
  private static final String[] FRAME_WORDS = {
    "unbounded", "preceding", "following", "current", "row", "exclude", "ties", "no", "others"
  };

  private static final String[] BARE_FUNCTIONS = {
    "current_date",
    "current_timestamp",
    "localtimestamp",
    "localtime",
    "current_user",
    "current_role",
    "session_user",
    "current_schema",
    "current_catalog"
  };

  private final Tokens tokens;
  private final TypeSyntax types;
  private int depth;
  private int operators;

  Respeller(Tokens tokens) {
    this.tokens = tokens;
    this.types = new TypeSyntax(tokens);
  }

  /** Reads up to the end of the statement, or to the given word or symbol, which is left unread. */
  List<Piece> sequence(String closer, boolean window) {
    if (++depth > ParsedQuery.MAX_DEPTH) {
      throw ParsedQuery.tooDeep();
    }
    List<Piece> pieces = new ArrayList<>();
    boolean inFrame = false;
    String clause = "";
    while (!tokens.atEnd() && !(tokens.ahead(closer) && !isLabel(pieces))) {
      Token token = tokens.peek(0);
      clause = clauseAfter(clause, pieces);
      if (isLabel(pieces)) {
        pieces.add(Piece.name(tokens.next().text(), token));
      } else if (token.kind() == Kind.STRING && followsOperand(pieces)) {
        // Babel would take the string for an alias.
        throw tokens.unexpected(token);
      } else if (window && startsFrame()) {
        inFrame = true;
        pieces.add(Piece.of(Role.KEYWORD, token.is("range") ? "range" : "rows", tokens.next()));
      } else if (inFrame && token.is("preceding", "following") && !follows(pieces, "unbounded")) {
        Piece offset = pieces.remove(pieces.size() - 1);
        pieces.add(
            Piece.operand(
                Piece.of(Role.SYMBOL, "(", token), offset, Piece.of(Role.SYMBOL, ")", token)));
        pieces.add(keyword());
      } else if (clause.equals("select") && token.is("where", "group", "having", "window")) {
        // Babel takes these clauses only after a FROM.
        pieces.addAll(
            List.of(
                Piece.of(Role.KEYWORD, "from", token),
                Piece.name(ParsedQuery.NO_TABLE, token),
                keyword()));
      } else if (clause.equals("from") && follows(pieces, "from", "join", ",") && startsCall()) {
        pieces.addAll(tableFunction());
      } else if (clause.equals("window") && tokens.ahead("as", "(")) {
        pieces.addAll(List.of(keyword(), group(true)));
      } else if ((inFrame && token.is(FRAME_WORDS)) || isContextualKeyword(pieces)) {
        pieces.add(keyword());
      } else if (!respellPhrase(pieces)) {
        Piece primary = primary();
        pieces.add(primary != null ? suffixed(primary) : keywordOrSymbol());
      }
    }
    depth--;
    return Precedence.apply(pieces);
  }

  /** The clause that the last piece starts, or else the one that was under way. */
  private static String clauseAfter(String clause, List<Piece> pieces) {
    if (follows(pieces, "from")) {
      return clause.equals("select") && !pieces.get(pieces.size() - 2).is("distinct")
          ? "from"
          : clause;
    }
    if (follows(pieces, "select", "where", "group", "having", "window", "order")) {
      return pieces.get(pieces.size() - 1).text();
    }
    return follows(pieces, "join") ? "from" : clause;
  }

  private boolean startsCall() {
    return tokens.peek(0).isName() && tokens.peek(tokens.ahead("pg_catalog", ".") ? 3 : 1).is("(");
  }

  private List<Piece> tableFunction() {
    Token name = tokens.peek(0);
    Piece call = nameOrCall();
    if (tokens.accept("with", "ordinality")) {
      call = Piece.call("$ordinality", name, List.of(call));
    }
    return List.of(
        Piece.of(Role.KEYWORD, "table (", name), call, Piece.of(Role.KEYWORD, ")", name));
  }

  /** Any word can follow AS as a name. */
  private boolean isLabel(List<Piece> pieces) {
    return tokens.peek(0).kind() == Kind.WORD && follows(pieces, "as");
  }

  private static boolean follows(List<Piece> pieces, String... texts) {
    return !pieces.isEmpty() && pieces.get(pieces.size() - 1).is(texts);
  }

  private static boolean followsOperand(List<Piece> pieces) {
    return !pieces.isEmpty() && pieces.get(pieces.size() - 1).isOperand();
  }

  private boolean startsFrame() {
    Token next = tokens.peek(1);
    return tokens.peek(0).is("rows", "range", "groups")
        && !tokens.peek(-1).is("by", ",")
        && (next.is("between", "unbounded", "current", "interval")
            || List.of(Kind.NUMBER, Kind.STRING, Kind.PARAMETER).contains(next.kind()));
  }

  private boolean isContextualKeyword(List<Piece> pieces) {
    Token before = tokens.peek(-1);
    Token after = tokens.peek(1);
    boolean afterOperand = followsOperand(pieces);
    return tokens.peek(0).kind() == Kind.WORD
        && switch (tokens.peek(0).text()) {
          case "by" -> follows(pieces, "group", "order", "partition");
          case "partition" -> after.is("by");
          case "nulls" -> after.is("first", "last");
          case "first", "last", "next" -> follows(pieces, "nulls", "fetch");
          case "row", "rows" ->
              (afterOperand && after.is("only")) || (afterOperand && tokens.peek(-2).is("offset"));
          case "escape" ->
              afterOperand && (after.kind() == Kind.STRING || after.kind() == Kind.PARAMETER);
          case "values", "rollup", "cube" ->
              after.is("(") && !afterOperand && !follows(pieces, "with");
          case "grouping" -> after.is("sets");
          case "sets" -> follows(pieces, "grouping");
          case "recursive" -> before.is("with");
          case "unknown" -> before.is("is") || (before.is("not") && tokens.peek(-2).is("is"));
          default -> false;
        };
  }

  /** Handles the phrases that are spelled another way, or dropped. */
  private boolean respellPhrase(List<Piece> pieces) {
    Token token = tokens.peek(0);
    if (token.kind() != Kind.WORD) {
      return false;
    }
    if (tokens.accept("at", "time", "zone")) {
      pieces.add(Piece.of(Role.SYMBOL, Precedence.AT_TIME_ZONE, token));
    } else if (followsOperand(pieces) && tokens.accept("operator", "(")) {
      tokens.accept("pg_catalog", ".");
      pieces.add(Piece.of(Role.SYMBOL, keywordOrSymbol().text(), token));
      tokens.expect(")");
    } else if (token.is("into")
        || (tokens.peek(-2).is("as") && pieces.isEmpty() && tokens.ahead("delete", "from"))
        || tokens.ahead("for", "update")) {
      throw Commands.readOnly(
          token.is("into")
              ? "a statement with INTO"
              : token.is("for") ? "SELECT FOR UPDATE" : "DELETE");
    } else if (follows(pieces, "select") && tokens.accept("distinct", "on")) {
      pieces.add(Piece.operand(Piece.name("$distinct_on", token), group(false)));
      pieces.add(Piece.of(Role.KEYWORD, ",", token));
    } else if (tokens.accept("isnull") || tokens.accept("notnull")) {
      pieces.add(Piece.of(Role.KEYWORD, token.is("isnull") ? "is null" : "is not null", token));
    } else if (follows(pieces, "first", "next") && tokens.peek(0).is("row", "rows")) {
      pieces.addAll(List.of(Piece.of(Role.OPERAND, "1", token), keyword()));
    } else if (tokens.accept("limit", "null")) {
      pieces.add(Piece.of(Role.KEYWORD, "limit all", token));
    } else if (tokens.ahead("as", "materialized", "(")
        || tokens.ahead("as", "not", "materialized")) {
      pieces.add(keyword());
      tokens.accept("not");
      tokens.next();
    } else if (token.is("lateral") && tokens.peek(1).isName()) {
      tokens.next();
    } else if (token.is("any", "some", "all")
        && tokens.peek(1).is("(")
        && followsOperator(pieces)) {
      tokens.next();
      pieces.add(Piece.call(token.is("all") ? "$all" : "$any", token, List.of(group(false))));
    } else {
      return false;
    }
    return true;
  }

  private boolean followsOperator(List<Piece> pieces) {
    return follows(pieces, "like", "ilike")
        || (tokens.peek(-1).kind() == Kind.SYMBOL && !tokens.peek(-1).is(")", "(", "*"))
        || (!pieces.isEmpty() && Precedence.isSpelledOut(pieces.get(pieces.size() - 1)));
  }

  private Piece keyword() {
    Token token = tokens.next();
    return Piece.of(Role.KEYWORD, token.text(), token);
  }

  private Piece keywordOrSymbol() {
    // Babel takes quadratic time over a long run of operators.
    if (!tokens.peek(0).is(",", "-", "as", "when", "then") && ++operators > MAX_OPERATORS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "a query cannot have more than %s operators and keywords. Use IN for a long list"
              .formatted(MAX_OPERATORS));
    }
    if (tokens.peek(0).kind() == Kind.WORD) {
      return keyword();
    }
    Token token = tokens.next();
    if (!Precedence.knows(token.text())) {
      throw tokens.unexpected(token);
    }
    return Piece.of(Role.SYMBOL, token.text(), token);
  }

  private Piece symbol(String text) {
    return Piece.of(Role.SYMBOL, text, tokens.expect(text));
  }

  private Piece group(boolean window) {
    return enclosed(symbol("("), ")", window);
  }

  private Piece enclosed(Piece opener, String closer, boolean window) {
    List<Piece> parts = new ArrayList<>(List.of(opener));
    parts.addAll(sequence(closer, window));
    parts.add(symbol(closer));
    return Piece.operand(parts);
  }

  /** Reads an operand, or nothing if a keyword or a symbol comes next. */
  private @Nullable Piece primary() {
    Token token = tokens.peek(0);
    return switch (token.kind()) {
      case STRING -> TypeSyntax.string(tokens.next());
      case PARAMETER -> Piece.of(Role.OPERAND, "?", tokens.next());
      case NUMBER ->
          token.text().length() < 20 && token.text().chars().allMatch(Character::isDigit)
              ? Piece.of(Role.OPERAND, token.text(), tokens.next())
              : Piece.call("$number", token, List.of(TypeSyntax.string(tokens.next())));
      case QUOTED_NAME -> nameOrCall();
      case WORD -> word(token);
      default -> token.is("(") ? group(false) : null;
    };
  }

  private @Nullable Piece word(Token token) {
    boolean called = tokens.peek(1).is("(");
    if (token.is("null", "true", "false")) {
      return Piece.operand(keyword());
    } else if (token.is("case")) {
      return enclosed(keyword(), "end", false);
    } else if (token.is("row") && called) {
      tokens.next();
      return group(false);
    } else if (token.is("exists") && called) {
      return Piece.operand(keyword(), group(false));
    } else if (tokens.accept("array")) {
      return called
          ? Piece.call("$collect", token, List.of(group(false)))
          : bracketed("$array", token, List.of());
    } else if (tokens.accept("cast", "(")) {
      List<Piece> value = sequence("as", false);
      if (value.isEmpty() || !tokens.accept("as")) {
        throw tokens.unexpected(tokens.peek(0));
      }
      Piece cast = types.cast(Piece.operand(value));
      tokens.expect(")");
      return cast;
    } else if (token.is(BARE_FUNCTIONS) && !called) {
      return Piece.call(token.text(), tokens.next(), List.of());
    }
    Piece literal = types.literal();
    if (literal != null) {
      return literal;
    }
    return token.isName() || (called && token.is("left", "right")) ? nameOrCall() : null;
  }

  private Piece bracketed(String function, Token origin, List<Piece> before) {
    tokens.expect("[");
    List<Piece> inside = sequence("]", false);
    tokens.expect("]");
    List<Piece> arguments = new ArrayList<>(before);
    if (!inside.isEmpty()) {
      arguments.add(Piece.operand(inside));
    }
    return Piece.call(function, origin, arguments);
  }

  private Piece suffixed(Piece primary) {
    Piece operand = primary;
    while (true) {
      if (tokens.accept("::")) {
        operand = types.cast(operand);
      } else if (tokens.ahead("[")) {
        operand = bracketed("$subscript", tokens.peek(0), List.of(operand));
      } else if (tokens.ahead(".") && tokens.peek(-1).is(")") && tokens.peek(1).isName()) {
        operand =
            Piece.call("$field", tokens.next(), List.of(operand, TypeSyntax.string(tokens.next())));
      } else if (tokens.accept("collate")) {
        tokens.accept("pg_catalog", ".");
        Token collation = tokens.next();
        if (!List.of("C", "POSIX", "default", "ucs_basic").contains(collation.text())) {
          throw tokens.error(
              collation, ErrorCode.NOT_SUPPORTED, "only the collation \"C\" is supported");
        }
      } else {
        return operand;
      }
    }
  }

  private Piece nameOrCall() {
    if (tokens.peek(3).is("(") && !tokens.accept("pg_catalog", ".")) {
      tokens.accept("information_schema", ".");
    }
    Token first = tokens.next();
    List<Piece> parts = new ArrayList<>(List.of(Piece.name(first.text(), first)));
    if (tokens.ahead("(")) {
      return call(first, parts);
    }
    while (tokens.ahead(".")) {
      parts.add(symbol("."));
      Token part = tokens.peek(0);
      boolean named = part.kind() == Kind.WORD || part.kind() == Kind.QUOTED_NAME;
      parts.add(named ? Piece.name(tokens.next().text(), part) : symbol("*"));
    }
    return Piece.operand(parts);
  }

  /** Babel takes an ORDER BY only as WITHIN GROUP, so one among the arguments moves there. */
  private Piece call(Token name, List<Piece> parts) {
    if (name.text().startsWith("$")) {
      throw tokens.unexpected(name);
    }
    Piece open = symbol("(");
    List<Piece> inside = sequence(")", false);
    Piece close = symbol(")");
    Piece respelled = CallSyntax.respell(name, inside, tokens);
    if (respelled != null) {
      return respelled;
    }
    parts.add(open);
    for (Piece piece : inside) {
      if (piece.is("order")) {
        parts.addAll(List.of(close, Piece.of(Role.KEYWORD, "within group", piece.origin()), open));
      }
      parts.add(piece);
    }
    parts.add(close);
    if (tokens.ahead("within", "group")) {
      parts.addAll(List.of(keyword(), keyword(), group(false)));
    }
    if (tokens.ahead("filter", "(")) {
      parts.addAll(List.of(keyword(), group(false)));
    }
    if (tokens.ahead("over", "(")) {
      parts.addAll(List.of(keyword(), group(true)));
    } else if (tokens.ahead("over") && tokens.peek(1).isName()) {
      parts.addAll(List.of(keyword(), Piece.name(tokens.peek(0).text(), tokens.next())));
    }
    return Piece.operand(parts);
  }
}
