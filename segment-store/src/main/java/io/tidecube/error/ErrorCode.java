package io.tidecube.error;

/** What went wrong, in a form that programs can act on. Each code has PostgreSQL's SQLSTATE. */
public enum ErrorCode {
  SYNTAX_ERROR("42601", Fault.INVALID),
  INVALID_QUERY("42000", Fault.INVALID),
  UNKNOWN_TABLE("42P01", Fault.INVALID),
  UNKNOWN_COLUMN("42703", Fault.INVALID),
  UNKNOWN_FUNCTION("42883", Fault.INVALID),
  GROUPING_ERROR("42803", Fault.INVALID),
  INVALID_VALUE("22023", Fault.INVALID),
  OUT_OF_RANGE("22003", Fault.INVALID),
  DIVISION_BY_ZERO("22012", Fault.INVALID),
  NOT_SUPPORTED("0A000", Fault.INVALID),
  READ_ONLY("25006", Fault.INVALID),
  /** The query is valid, but the cube lacks a dimension or measure that it needs. */
  CANNOT_ANSWER("0A000", Fault.INVALID),
  INVALID_DEFINITION("42P16", Fault.INVALID),
  INVALID_REQUEST("08P01", Fault.INVALID),
  LIMIT_EXCEEDED("54000", Fault.INVALID),
  CANCELLED("57014", Fault.INVALID),
  UNAUTHENTICATED("28P01", Fault.INVALID),
  TOO_MANY_ATTEMPTS("28000", Fault.INVALID),
  FORBIDDEN("42501", Fault.INVALID),
  NOT_FOUND("42704", Fault.MISSING),
  CONFLICT("55000", Fault.CONFLICT),
  UNAVAILABLE("57P03", Fault.UNAVAILABLE),
  CORRUPT_DATA("XX001", Fault.INTERNAL),
  INTERNAL("XX000", Fault.INTERNAL);

  /** The broad kind of a failure, from which each protocol picks its status. */
  public enum Fault {
    INVALID,
    MISSING,
    CONFLICT,
    UNAVAILABLE,
    INTERNAL
  }

  private final String sqlState;
  private final Fault fault;

  ErrorCode(String sqlState, Fault fault) {
    this.sqlState = sqlState;
    this.fault = fault;
  }

  public String sqlState() {
    return sqlState;
  }

  public Fault fault() {
    return fault;
  }
}
