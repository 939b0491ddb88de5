package io.tidecube.postgres;

/** A failure that only this protocol has, and so that has a SQLSTATE but no error code. */
final class WireException extends RuntimeException {
  private final String sqlState;

  WireException(String sqlState, String message) {
    super(message);
    this.sqlState = sqlState;
  }

  static WireException violation(String message) {
    return new WireException("08P01", message);
  }

  static WireException limit(long limit, String what, String remedy) {
    return new WireException(
        "54000", "a connection cannot hold more than " + limit + " " + what + ". " + remedy);
  }

  String sqlState() {
    return sqlState;
  }
}
