package io.tidecube.sql;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** The words that structure a query, and so cannot name a column without quotes. */
public final class Keywords {
  private static final Set<String> RESERVED =
      Set.of(
          """
          all and any array as asc asymmetric between both case cast collate cross desc distinct \
          else end except false fetch for from full group having ilike in inner intersect into is \
          isnull join lateral leading left like limit natural not notnull null offset on only or \
          order outer placing right select similar some symmetric table then to trailing true \
          union using when where window with"""
              .split(" "));

  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  private Keywords() {}

  /** A name as a query must write it: in quotes only if it needs them. */
  public static String quoted(String name) {
    return PLAIN_NAME.matcher(name).matches() && !needsQuotes(name)
        ? name
        : '"' + name.replace("\"", "\"\"") + '"';
  }

  public static List<String> all() {
    return RESERVED.stream().sorted().toList();
  }

  public static boolean needsQuotes(String lowerCaseWord) {
    return RESERVED.contains(lowerCaseWord);
  }
}
