package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.sql.SQLException;

/** The change may or may not have been made. Delete nothing, and start again from the catalog. */
public final class CommitOutcomeUnknownException extends TidecubeException {
  CommitOutcomeUnknownException(SQLException cause) {
    super(
        ErrorCode.UNAVAILABLE,
        "The catalog did not confirm a change ("
            + cause.getMessage()
            + "). Check whether it took effect.",
        cause);
  }
}
