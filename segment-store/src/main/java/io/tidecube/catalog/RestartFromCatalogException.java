package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;

/** The commit does not begin where the last one ended. Nothing was changed: read on from there. */
public final class RestartFromCatalogException extends TidecubeException {
  RestartFromCatalogException(String message) {
    super(ErrorCode.CONFLICT, message);
  }
}
