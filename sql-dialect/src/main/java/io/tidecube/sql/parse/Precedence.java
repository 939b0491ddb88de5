package io.tidecube.sql.parse;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Turns the operators that Babel lacks, or binds in another order, into function calls: AT TIME
 * ZONE, {@code ^}, and those such as {@code ||} and {@code ~} that bind just looser than addition.
 */
final class Precedence {
  static final String AT_TIME_ZONE = "at time zone";

  private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "%");
  private static final Set<String> CALLED =
      Set.of(
          "||", "~", "~*", "!~", "!~*", "~~", "~~*", "!~~", "!~~*", "&", "|", "#", "@>", "<@",
          "&&");
  private static final Set<String> LEFT_TO_BABEL = Set.of("=", "<>", "<", "<=", ">", ">=", ",");

  private Precedence() {}

  static boolean knows(String symbol) {
    return ARITHMETIC.contains(symbol)
        || CALLED.contains(symbol)
        || LEFT_TO_BABEL.contains(symbol)
        || symbol.equals("^");
  }

  static List<Piece> apply(List<Piece> sequence) {
    List<Piece> pieces = signs(sequence);
    pieces =
        fold(
            pieces,
            among(Set.of(AT_TIME_ZONE)),
            parts ->
                Piece.call("timezone", parts.get(1).origin(), List.of(parts.get(2), parts.get(0))));
    pieces = fold(pieces, among(Set.of("^")), Precedence::call);
    pieces = fold(pieces, among(ARITHMETIC), Piece::operand);
    return fold(pieces, among(CALLED).or(Precedence::isSpelledOut), Precedence::call);
  }

  /** Whatever is written as {@code OPERATOR(...)} binds as {@code ||} does. */
  static boolean isSpelledOut(Piece piece) {
    return piece.role() == Piece.Role.SYMBOL && piece.origin().is("operator");
  }

  private static Predicate<Piece> among(Set<String> operators) {
    return piece -> operators.contains(piece.text()) && !isSpelledOut(piece);
  }

  private static Piece call(List<Piece> parts) {
    return Piece.call(
        parts.get(1).text(), parts.get(1).origin(), List.of(parts.get(0), parts.get(2)));
  }

  /** Joins each sign to the operand that follows it. */
  private static List<Piece> signs(List<Piece> pieces) {
    List<Piece> joined = new ArrayList<>();
    for (Piece piece : pieces) {
      Piece operand = piece;
      for (int last = joined.size() - 1;
          operand.isOperand()
              && last >= 0
              && joined.get(last).is("+", "-")
              && (last == 0 || !joined.get(last - 1).isOperand());
          last--) {
        Piece sign = joined.remove(last);
        operand = Piece.call(sign.text(), sign.origin(), List.of(operand));
      }
      joined.add(operand);
    }
    return joined;
  }

  /** Replaces each operand, operator and operand, from the left. */
  private static List<Piece> fold(
      List<Piece> pieces, Predicate<Piece> operators, Function<List<Piece>, Piece> combine) {
    List<Piece> folded = new ArrayList<>();
    for (Piece piece : pieces) {
      folded.add(piece);
      List<Piece> tail = folded.subList(Math.max(0, folded.size() - 3), folded.size());
      if (tail.size() == 3
          && piece.isOperand()
          && tail.get(0).isOperand()
          && tail.get(1).role() == Piece.Role.SYMBOL
          && operators.test(tail.get(1))) {
        Piece combined = combine.apply(tail);
        tail.clear();
        folded.add(combined);
      }
    }
    return folded;
  }
}
