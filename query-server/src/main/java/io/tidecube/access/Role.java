package io.tidecube.access;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.Locale;
import java.util.stream.Stream;

/** What a user may do. */
public enum Role {
  /** Queries the cubes that they are granted. */
  READER,
  /** Does everything, with every cube. */
  OPERATOR;

  public static Role named(String name) {
    return Stream.of(values())
        .filter(role -> role.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new TidecubeException(
                    ErrorCode.INVALID_REQUEST,
                    "There is no role " + name + ". Use reader or operator."));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
