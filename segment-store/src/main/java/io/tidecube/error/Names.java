package io.tidecube.error;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Names {
  private static final int MAX_COMPARED_LENGTH = 64;

  private Names() {}

  /** The candidate within a few typing mistakes of the name, in any letter case. */
  public static Optional<String> nearest(String name, Collection<String> candidates) {
    int allowed = Math.max(1, Math.min(name.length(), MAX_COMPARED_LENGTH) / 3 + 1);
    return candidates.stream()
        .min(Comparator.comparingInt(candidate -> distance(name, candidate)))
        .filter(candidate -> distance(name, candidate) <= allowed);
  }

  /** A sentence to append to a message, with a leading space, or nothing. */
  public static String didYouMean(String name, Collection<String> candidates) {
    return nearest(name, candidates).map(near -> " Did you mean " + near + "?").orElse("");
  }

  private static int distance(String first, String second) {
    String a = comparable(first);
    String b = comparable(second);
    int[] previous = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int[] current = new int[b.length() + 1];
      current[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = previous[j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        current[j] = Math.min(replaced, Math.min(previous[j], current[j - 1]) + 1);
      }
      previous = current;
    }
    return previous[b.length()];
  }

  private static String comparable(String name) {
    return name.substring(0, Math.min(name.length(), MAX_COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
  }
}
