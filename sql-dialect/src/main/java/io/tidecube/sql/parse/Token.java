package io.tidecube.sql.parse;

import io.tidecube.sql.Keywords;
import java.util.Arrays;

/** A token of the statement as the user wrote it. A word's text is in lower case. */
record Token(Kind kind, String text, int start, int end) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    END
  }

  /** Whether this is one of the given words or symbols. */
  boolean is(String... texts) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && Arrays.asList(texts).contains(text);
  }

  boolean isName() {
    return kind == Kind.QUOTED_NAME || (kind == Kind.WORD && !Keywords.needsQuotes(text));
  }
}
