package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;

/** A row that cannot be read as an event, but whose end is certain: reading may go on. */
public final class MalformedRowException extends TidecubeException {
  private static final long serialVersionUID = 1;

  private final String row;
  private final String reason;

  MalformedRowException(InputText text, long line, String row, String problem) {
    super(ErrorCode.INVALID_VALUE, requireNonNull(text.invalid(line, problem).getMessage()));
    this.row = row;
    reason = Character.toUpperCase(problem.charAt(0)) + problem.substring(1);
  }

  /** The row as it was written, in UTF-8. */
  public byte[] row() {
    return row.getBytes(UTF_8);
  }

  /** What is wrong, without the file and the line. */
  public String reason() {
    return reason;
  }
}
