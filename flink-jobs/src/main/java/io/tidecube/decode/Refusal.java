package io.tidecube.decode;

/** Why a record or a value is not accepted. It has no stack trace, since it is routine. */
final class Refusal extends RuntimeException {
  private final String why;

  Refusal(String why) {
    super(why, null, false, false);
    this.why = why;
  }

  String why() {
    return why;
  }
}
