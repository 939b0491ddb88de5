package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;

/** The writer is fenced. Nothing was changed, and it can never commit again. */
public final class StopWritingException extends TidecubeException {
  public StopWritingException(String message) {
    super(ErrorCode.CONFLICT, message);
  }
}
