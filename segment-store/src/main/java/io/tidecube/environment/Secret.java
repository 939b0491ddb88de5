package io.tidecube.environment;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.Serializable;

/**
 * Says where a secret is, and never holds it, so it is safe to print and to send inside a job.
 *
 * @param setting the name of the setting, for messages
 * @param reference exactly {@code ${env:NAME}}
 */
public record Secret(String setting, String reference) implements Serializable {
  public Secret {
    if (!Variables.REFERENCE.matcher(reference).matches()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          setting
              + " is a secret, and settings travel inside Flink jobs. Write it as ${env:NAME}, and"
              + " set that variable for every Tidecube and Flink process.");
    }
  }

  /** The secret itself, from this process's environment. */
  public String reveal() {
    return Variables.fill(reference, System.getenv(), setting);
  }
}
