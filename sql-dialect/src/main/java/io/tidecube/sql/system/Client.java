package io.tidecube.sql.system;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a query can learn of the connection that it came on.
 *
 * @param settings those that differ from their initial values, by lower-case name
 */
public record Client(String user, String database, int processId, Map<String, String> settings) {
  /** A caller with no connection of their own. */
  public static Client of(String user) {
    return new Client(user, "tidecube", 0, Map.of());
  }

  /** The value of a setting, or null if there is none by that name. */
  public @Nullable String setting(String name) {
    Setting known = Setting.find(name);
    if (known == Setting.SESSION_AUTHORIZATION) {
      return user;
    }
    return settings.getOrDefault(
        name.toLowerCase(Locale.ROOT), known == null ? null : known.initial());
  }

  public String setting(Setting known) {
    return Objects.requireNonNull(setting(known.key()));
  }

  /** Like {@link #setting(String)}, but refuses an unknown name. */
  public String requiredSetting(String name) {
    String value = setting(name);
    if (value == null) {
      throw Setting.unknown(name);
    }
    return value;
  }
}
