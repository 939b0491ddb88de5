package io.tidecube.decode;

/**
 * Why a record is not an event of its cube.
 *
 * @param reason a sentence for the operator
 */
public record Rejection(Kind kind, String reason) {
  /** The kinds of reason, few enough to count by. */
  public enum Kind {
    UNREADABLE,
    NO_TIME,
    BAD_TIME,
    BAD_VALUE
  }
}
