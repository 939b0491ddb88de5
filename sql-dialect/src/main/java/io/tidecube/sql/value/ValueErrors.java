package io.tidecube.sql.value;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlType;

/** The failures of evaluation, in PostgreSQL's words. */
public final class ValueErrors {
  private static final int MAX_QUOTED_CHARS = 100;

  private ValueErrors() {}

  public static TidecubeException invalid(String message) {
    return new TidecubeException(ErrorCode.INVALID_VALUE, message);
  }

  static TidecubeException badInput(SqlType type, String text) {
    return invalid("invalid input syntax for type " + type + ": " + quote(text));
  }

  public static TidecubeException outOfRange(Object what) {
    return new TidecubeException(ErrorCode.OUT_OF_RANGE, what + " out of range");
  }

  public static TidecubeException divisionByZero() {
    return new TidecubeException(ErrorCode.DIVISION_BY_ZERO, "division by zero");
  }

  /** A user's text in quotes, cut short if it is long. */
  public static String quote(String text) {
    return '"'
        + (text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text)
        + '"';
  }
}
