package io.tidecube.sql.system;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.value.ValueErrors;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings that a client can read, with their initial values. */
public enum Setting {
  APPLICATION_NAME("", Use.ANY),
  BYTEA_OUTPUT("hex", Use.ANY),
  CLIENT_ENCODING("UTF8", Use.CHECKED),
  CLIENT_MIN_MESSAGES("notice", Use.CHECKED),
  DATESTYLE("ISO, MDY", Use.CHECKED),
  DEFAULT_TRANSACTION_ISOLATION("read committed", Use.CHECKED),
  DEFAULT_TRANSACTION_READ_ONLY("on", Use.IGNORED),
  EXTRA_FLOAT_DIGITS("1", Use.ANY),
  IDLE_IN_TRANSACTION_SESSION_TIMEOUT("0", Use.IGNORED),
  IDLE_SESSION_TIMEOUT("0", Use.IGNORED),
  IN_HOT_STANDBY("off", Use.FIXED),
  INTEGER_DATETIMES("on", Use.FIXED),
  INTERVALSTYLE("postgres", Use.FIXED),
  IS_SUPERUSER("off", Use.FIXED),
  JIT("off", Use.IGNORED),
  LC_COLLATE("C", Use.FIXED),
  LC_CTYPE("C", Use.FIXED),
  LC_MESSAGES("C", Use.IGNORED),
  LC_MONETARY("C", Use.IGNORED),
  LOCK_TIMEOUT("0", Use.ANY),
  MAX_IDENTIFIER_LENGTH("63", Use.FIXED),
  MAX_INDEX_KEYS("32", Use.FIXED),
  ROLE("none", Use.FIXED),
  ROW_SECURITY("on", Use.ANY),
  SEARCH_PATH("\"$user\", public", Use.ANY),
  SERVER_ENCODING("UTF8", Use.FIXED),
  SERVER_VERSION("14.0 (Tidecube)", Use.FIXED),
  SERVER_VERSION_NUM("140000", Use.FIXED),
  SESSION_AUTHORIZATION("", Use.FIXED),
  STANDARD_CONFORMING_STRINGS("on", Use.FIXED),
  STATEMENT_TIMEOUT("0", Use.CHECKED),
  SYNCHRONOUS_COMMIT("on", Use.ANY),
  TIMEZONE("UTC", Use.CHECKED),
  TRANSACTION_ISOLATION("read committed", Use.CHECKED),
  TRANSACTION_READ_ONLY("on", Use.IGNORED),
  WORK_MEM("4MB", Use.IGNORED);

  /** What becomes of a value that a client sets. */
  public enum Use {
    /** It is kept, and changes nothing. */
    ANY,
    /** It is checked and kept. */
    CHECKED,
    /** It is accepted, and the setting stays as it was. */
    IGNORED,
    /** Any but the present one is refused. */
    FIXED
  }

  private static final Map<String, Setting> BY_KEY =
      Stream.of(values()).collect(Collectors.toMap(Setting::key, setting -> setting));

  private final String initial;
  private final Use use;

  Setting(String initial, Use use) {
    this.initial = initial;
    this.use = use;
  }

  /** The setting with a name in any letter case. */
  public static @Nullable Setting find(String name) {
    return BY_KEY.get(name.toLowerCase(Locale.ROOT));
  }

  public static TidecubeException unknown(String name) {
    return new TidecubeException(
        ErrorCode.NOT_FOUND,
        "unrecognized configuration parameter "
            + ValueErrors.quote(name)
            + ". SHOW ALL lists them");
  }

  /** The name in lower case. */
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name as PostgreSQL spells it. */
  public String label() {
    return switch (this) {
      case DATESTYLE -> "DateStyle";
      case INTERVALSTYLE -> "IntervalStyle";
      case TIMEZONE -> "TimeZone";
      default -> key();
    };
  }

  public String initial() {
    return initial;
  }

  public Use use() {
    return use;
  }
}
