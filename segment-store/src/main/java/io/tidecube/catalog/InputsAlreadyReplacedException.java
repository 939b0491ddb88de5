package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;

/** Another writer replaced an input first. Nothing was changed: plan again from a new snapshot. */
public final class InputsAlreadyReplacedException extends TidecubeException {
  InputsAlreadyReplacedException(String segmentId) {
    super(ErrorCode.CONFLICT, "Segment " + segmentId + " was replaced meanwhile. Try again.");
  }
}
