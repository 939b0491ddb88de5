package io.tidecube.sql.parse;

import io.tidecube.error.ErrorCode;
import io.tidecube.sql.parse.Piece.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads type names, and spells every kind of cast as {@code "$cast"(value, 'type', modifiers)}. */
final class TypeSyntax {
  private static final Set<String> LITERAL_TYPES =
      Set.of(
          """
          bigint bool boolean date decimal double float float8 int int2 int4 int8 integer interval \
          numeric real smallint text time timestamp timestamptz varchar"""
              .split(" "));
  private static final String[] INTERVAL_FIELDS = {
    "year", "month", "day", "hour", "minute", "second"
  };

  /** Hours and minutes, but under MINUTE TO SECOND, minutes and seconds. */
  private static final Pattern TWO_PART_CLOCK = Pattern.compile("(?<![\\d:])\\d++:\\d++(?!:)");

  private final Tokens tokens;

  TypeSyntax(Tokens tokens) {
    this.tokens = tokens;
  }

  /** Casts the value to the type that comes next. */
  Piece cast(Piece value) {
    Token origin = tokens.peek(0);
    List<Piece> type = type();
    if (type.get(0).text().equals("interval") && tokens.peek(0).is(INTERVAL_FIELDS)) {
      throw tokens.error(
          tokens.peek(0),
          ErrorCode.NOT_SUPPORTED,
          "a cast cannot name an interval's unit. Write INTERVAL '5' MINUTE, or multiply INTERVAL '1 minute'");
    }
    return cast(value, type, origin);
  }

  private static Piece cast(Piece value, List<Piece> type, Token origin) {
    return Piece.call("$cast", origin, Stream.concat(Stream.of(value), type.stream()).toList());
  }

  /** Reads a literal such as {@code DATE '2025-01-31'}, if one comes next. */
  @Nullable Piece literal() {
    Token origin = tokens.peek(0);
    if (!LITERAL_TYPES.contains(origin.text())) {
      return null;
    }
    int mark = tokens.mark();
    List<Piece> type = type();
    if (tokens.peek(0).kind() != Token.Kind.STRING) {
      tokens.reset(mark);
      return null;
    }
    Piece text = string(tokens.next());
    if (origin.is("interval") && tokens.peek(0).is(INTERVAL_FIELDS)) {
      Token first = tokens.next();
      Token last = tokens.accept("to") ? tokens.next() : first;
      if (first.is("minute") && last.is("second")) {
        text =
            Piece.of(
                Role.STRING, TWO_PART_CLOCK.matcher(text.text()).replaceAll("0:$0"), text.origin());
      }
      return Piece.call("$interval", origin, List.of(text, string(last)));
    }
    return cast(text, type, origin);
  }

  static Piece string(Token token) {
    return Piece.of(Role.STRING, token.text(), token);
  }

  private List<Piece> type() {
    tokens.accept("pg_catalog", ".");
    Token first = tokens.next();
    if (!first.isName()) {
      throw tokens.unexpected(first);
    }
    String name = first.is("character") && tokens.accept("varying") ? "varchar" : first.text();
    boolean fixed = name.equals("char") || name.equals("character");
    if (fixed && first.kind() == Token.Kind.WORD) {
      name = "bpchar";
    }
    if (first.is("double")) {
      tokens.accept("precision");
    }
    List<Piece> parts = new ArrayList<>();
    if (tokens.ahead("(") && tokens.peek(1).kind() == Token.Kind.NUMBER) {
      do {
        tokens.next();
        Token modifier = tokens.next();
        if (modifier.kind() != Token.Kind.NUMBER) {
          throw tokens.unexpected(modifier);
        }
        parts.add(Piece.of(Role.OPERAND, modifier.text(), modifier));
      } while (tokens.ahead(","));
      tokens.expect(")");
    }
    if (fixed && parts.isEmpty() && !tokens.ahead("[")) {
      parts.add(Piece.of(Role.OPERAND, "1", first));
    }
    if (tokens.accept("with", "time", "zone")) {
      name += "tz";
    } else {
      tokens.accept("without", "time", "zone");
    }
    parts.add(0, Piece.of(Role.STRING, tokens.accept("[", "]") ? name + "[]" : name, first));
    return parts;
  }
}
