package io.tidecube.environment;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in references of the form {@code ${env:NAME}}. No message here quotes a value. */
public final class Variables {
  static final Pattern REFERENCE = Pattern.compile("\\$\\{env:(\\w+)}");

  private Variables() {}

  /**
   * The text with each reference replaced.
   *
   * @param where the file or setting that holds the text, for the message if a variable is not set
   */
  public static String fill(String text, Map<String, String> environment, String where) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            variable -> {
              String filled = environment.get(variable.group(1));
              if (filled == null) {
                throw new TidecubeException(
                    ErrorCode.INVALID_VALUE,
                    where + " needs the environment variable " + variable.group(1) + ". Set it.");
              }
              return Matcher.quoteReplacement(filled);
            });
  }
}
