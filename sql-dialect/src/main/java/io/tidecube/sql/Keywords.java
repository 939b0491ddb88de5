package io.tidecube.sql;

import java.util.Set;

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

  private Keywords() {}

  public static boolean needsQuotes(String lowerCaseWord) {
    return RESERVED.contains(lowerCaseWord);
  }
}
