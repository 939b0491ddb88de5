package io.tidecube.sql.parse;

import io.tidecube.sql.parse.Piece.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells the functions that take keywords between their arguments as plain calls. */
final class CallSyntax {
  private CallSyntax() {}

  /** The plain call for a name and what its parentheses hold, or null if it is one already. */
  static @Nullable Piece respell(Token name, List<Piece> inside, Tokens tokens) {
    Map<String, Piece> after = new LinkedHashMap<>();
    List<Piece> argument = new ArrayList<>();
    String keyword = "";
    for (Piece piece : inside) {
      if (piece.is("from", "for", "in", "to", "placing", "both", "leading", "trailing")) {
        put(after, keyword, argument);
        keyword = piece.text();
      } else {
        argument.add(piece);
      }
    }
    put(after, keyword, argument);
    String keywords = String.join(" ", after.keySet()).trim();
    List<Piece> arguments = new ArrayList<>(after.values());
    switch (name.text() + " " + keywords) {
      case "extract from" -> arguments.set(0, unit(arguments.get(0), tokens));
      case "floor to" -> {
        return arguments.size() < 2
            ? null
            : Piece.call("$floor", name, List.of(unit(arguments.get(1), tokens), arguments.get(0)));
      }
      case "substring for" -> arguments.add(1, Piece.of(Role.OPERAND, "1", name));
      case "substring from", "substring from for", "position in" -> {}
      case "overlay placing from", "overlay placing from for" -> {}
      default -> {
        return name.is("trim") ? trim(name, inside, arguments) : null;
      }
    }
    return Piece.call(name.text(), name, arguments);
  }

  private static void put(Map<String, Piece> after, String keyword, List<Piece> argument) {
    if (!argument.isEmpty()) {
      after.merge(keyword, Piece.operand(argument), Piece::operand);
      argument.clear();
    }
  }

  private static Piece unit(Piece argument, Tokens tokens) {
    if (argument.parts().size() != 1) {
      throw tokens.unexpected(argument.origin());
    }
    return TypeSyntax.string(argument.origin());
  }

  private static Piece trim(Token name, List<Piece> inside, List<Piece> arguments) {
    boolean leading = inside.stream().anyMatch(piece -> piece.is("leading"));
    boolean trailing = inside.stream().anyMatch(piece -> piece.is("trailing"));
    Collections.reverse(arguments);
    return Piece.call(leading ? "ltrim" : trailing ? "rtrim" : "btrim", name, arguments);
  }
}
