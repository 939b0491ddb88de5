package io.tidecube.error;

import org.jspecify.annotations.Nullable;

/** A failure whose message is written for the user: it gives the cause and the remedy. */
public class TidecubeException extends RuntimeException {
  private final ErrorCode code;

  public TidecubeException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public TidecubeException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }
}
