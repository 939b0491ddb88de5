package io.tidecube.postgres;

import io.tidecube.sql.system.Client;
import io.tidecube.sql.system.Setting;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.Zones;
import java.io.IOException;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One connection's settings. */
final class Settings {
  /** As a time zone: each query runs in that of its cube, as it does until a client sets one. */
  private static final String CUBE_ZONE = "cube";

  private static final List<Setting> REPORTED =
      List.of(
          Setting.APPLICATION_NAME,
          Setting.CLIENT_ENCODING,
          Setting.DATESTYLE,
          Setting.DEFAULT_TRANSACTION_READ_ONLY,
          Setting.IN_HOT_STANDBY,
          Setting.INTEGER_DATETIMES,
          Setting.INTERVALSTYLE,
          Setting.IS_SUPERUSER,
          Setting.SERVER_ENCODING,
          Setting.SERVER_VERSION,
          Setting.SESSION_AUTHORIZATION,
          Setting.STANDARD_CONFORMING_STRINGS,
          Setting.TIMEZONE);
  private static final Pattern OPTION =
      Pattern.compile("\\G\\s*+(?:-c\\s*+|--)([^=\\s]++)=((?:[^\\s\\\\]++|\\\\.)*+)\\s*+");

  /**
   * The values that were set, by lower-case name. Immutable.
   *
   * @param lasting those that stay when the transaction commits
   */
  record State(Map<String, String> current, Map<String, String> lasting) {}

  private final String user;
  private final String database;
  private final int processId;
  private final State initial;
  private final Map<Setting, String> reported = new EnumMap<>(Setting.class);
  private State state = new State(Map.of(), Map.of());

  /** What the user wrote under {@code options} wins over what their driver sends by itself. */
  Settings(Map<String, String> startUp, String user, int processId) {
    this.user = user;
    this.processId = processId;
    database = startUp.getOrDefault("database", Client.of(user).database());
    startUp.forEach(
        (name, value) -> {
          if (!List.of("user", "database", "options").contains(name)) {
            set(name, value, false);
          }
        });
    String options = startUp.getOrDefault("options", "").strip();
    int end = 0;
    for (Matcher option = OPTION.matcher(options); option.find(); end = option.end()) {
      set(option.group(1).replace('-', '_'), option.group(2).replaceAll("\\\\(.)", "$1"), false);
    }
    if (end < options.length()) {
      throw ValueErrors.invalid(
          "cannot read the connection's options. Write each as -c name=value");
    }
    initial = state;
  }

  Client client() {
    return new Client(user, database, processId, state.current);
  }

  /** Null until the client sets one. */
  @Nullable ZoneId zone() {
    String name = state.current.get(Setting.TIMEZONE.key());
    return name == null ? null : Zones.ofSession(name);
  }

  long timeoutMillis() {
    return SettingValues.millis(client().setting(Setting.STATEMENT_TIMEOUT));
  }

  boolean wantsMessages(String severity) {
    return SettingValues.MESSAGE_LEVELS.indexOf(severity.toLowerCase(Locale.ROOT))
        >= SettingValues.MESSAGE_LEVELS.indexOf(client().setting(Setting.CLIENT_MIN_MESSAGES));
  }

  /** A name with a dot is the client's own. */
  void set(String name, String value, boolean local) {
    Setting known = known(name);
    if (name.length() + value.length() > PostgresLimits.SETTING_CHARACTERS) {
      throw WireException.limit(
          PostgresLimits.SETTING_CHARACTERS, "characters in a setting", "Shorten it");
    }
    if (known == null) {
      put(name, value, local);
    } else if (known.use() == Setting.Use.FIXED) {
      SettingValues.checkUnchanged(known, client().setting(known), value);
    } else if (known == Setting.TIMEZONE && value.equalsIgnoreCase(CUBE_ZONE)) {
      put(name, null, local);
    } else if (known.use() != Setting.Use.IGNORED) {
      put(name, SettingValues.canonical(known, value), local);
    }
  }

  /** Goes back to the value that the connection started with. */
  void reset(String name, boolean local) {
    Setting known = known(name);
    put(name, initial.current.get(known == null ? name : known.key()), local);
  }

  private static @Nullable Setting known(String name) {
    Setting known = Setting.find(name);
    if (known == null && !name.contains(".")) {
      throw Setting.unknown(name);
    }
    return known;
  }

  private void put(String name, @Nullable String value, boolean local) {
    Map<String, String> current = with(state.current, name, value);
    state = new State(current, local ? state.lasting : with(state.lasting, name, value));
  }

  private static Map<String, String> with(
      Map<String, String> values, String name, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.compute(name.toLowerCase(Locale.ROOT), (same, before) -> value);
    if (changed.keySet().stream().filter(key -> key.contains(".")).count()
        > PostgresLimits.CUSTOM_SETTINGS) {
      throw WireException.limit(
          PostgresLimits.CUSTOM_SETTINGS, "settings of its own", "RESET some");
    }
    return Map.copyOf(changed);
  }

  void resetAll() {
    state = initial;
  }

  State state() {
    return state;
  }

  void restore(State earlier) {
    state = earlier;
  }

  /** Drops what SET LOCAL did. */
  void commit() {
    state = new State(state.lasting, state.lasting);
  }

  /** Tells the client of the settings that drivers track, as far as they have changed. */
  void report(Replies replies) throws IOException {
    Client client = client();
    for (Setting setting : REPORTED) {
      String value = client.setting(setting);
      if (!value.equals(reported.put(setting, value))) {
        replies.setting(setting.label(), value);
      }
    }
  }
}
