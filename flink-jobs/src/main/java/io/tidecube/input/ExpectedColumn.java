package io.tidecube.input;

import java.util.Locale;

/**
 * A column that the reader of a table will look for. A header that differs from its name only in
 * letter case, spaces or hyphens is given this name.
 */
public record ExpectedColumn(String name, boolean numeric, boolean required) {
  /** What is compared of two names. */
  static String key(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s\\h_-]+", "");
  }
}
