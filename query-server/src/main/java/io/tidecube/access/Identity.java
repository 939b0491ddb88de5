package io.tidecube.access;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A caller whose credentials have been checked.
 *
 * @param cubes the lower-case names of the cubes that they may read, or null for all
 */
public record Identity(String name, boolean operator, @Nullable Set<String> cubes) {
  /** Whoever reaches a server that has no users, which listens on loopback only. */
  public static final Identity LOCAL = new Identity("local", true, null);

  public boolean mayRead(String cube) {
    return cubes == null || cubes.contains(cube.toLowerCase(Locale.ROOT));
  }
}
