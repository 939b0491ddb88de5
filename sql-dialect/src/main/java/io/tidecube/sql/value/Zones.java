package io.tidecube.sql.value;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Time zones by name, and the passage between local times and instants. */
public final class Zones {
  private static final Map<String, String> REGIONS =
      ZoneId.getAvailableZoneIds().stream()
          .collect(Collectors.toMap(id -> id.toLowerCase(Locale.ROOT), id -> id));
  private static final Pattern OFFSET =
      Pattern.compile("([a-z]{3,})?([+-]?)(\\d{1,2})(?::?(\\d\\d)(?::(\\d\\d))?)?");

  private Zones() {}

  /**
   * The zone that AT TIME ZONE means by a name in any letter case. As in POSIX, the offset in
   * {@code UTC+3} or {@code +03:00} counts west of Greenwich.
   */
  public static ZoneId named(String name) {
    return parse(name, false);
  }

  /**
   * The zone that a session means by a name. Here {@code CET} is a region, with its summer time.
   */
  public static ZoneId ofSession(String name) {
    String region = REGIONS.get(name.toLowerCase(Locale.ROOT));
    return region == null ? named(name) : ZoneId.of(region).normalized();
  }

  /** The zone at the end of a timestamp, where a bare offset counts east, as in ISO 8601. */
  public static ZoneId ofSuffix(String name) {
    return parse(name, true);
  }

  private static ZoneId parse(String name, boolean iso) {
    String lower = name.toLowerCase(Locale.ROOT);
    ZoneOffset abbreviated = abbreviation(lower);
    if (abbreviated != null) {
      return abbreviated;
    }
    String region = REGIONS.get(lower);
    if (region != null) {
      return ZoneId.of(region);
    }
    Matcher offset = OFFSET.matcher(lower);
    if (offset.matches()) {
      int minutes = number(offset.group(4));
      int seconds = number(offset.group(3)) * 3600 + minutes * 60 + number(offset.group(5));
      boolean east = offset.group(2).equals("-") != (iso && offset.group(1) == null);
      if (minutes < 60 && seconds < 16 * 3600) {
        return ZoneOffset.ofTotalSeconds(east ? seconds : -seconds);
      }
    }
    throw ValueErrors.invalid(
        "time zone " + ValueErrors.quote(name) + " not recognized. Use a name like Europe/Paris");
  }

  static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static @Nullable ZoneOffset abbreviation(String name) {
    return switch (name) {
      case "z", "zulu", "utc", "gmt", "wet" -> ZoneOffset.UTC;
      case "cet", "met", "bst" -> ZoneOffset.ofHours(1);
      case "cest", "eet", "ist", "sast" -> ZoneOffset.ofHours(2);
      case "eest", "msk" -> ZoneOffset.ofHours(3);
      case "hkt", "sgt", "awst" -> ZoneOffset.ofHours(8);
      case "jst", "kst" -> ZoneOffset.ofHours(9);
      case "aest" -> ZoneOffset.ofHours(10);
      case "aedt" -> ZoneOffset.ofHours(11);
      case "nzst" -> ZoneOffset.ofHours(12);
      case "nzdt" -> ZoneOffset.ofHours(13);
      case "edt", "ast" -> ZoneOffset.ofHours(-4);
      case "est", "cdt" -> ZoneOffset.ofHours(-5);
      case "cst", "mdt" -> ZoneOffset.ofHours(-6);
      case "mst", "pdt" -> ZoneOffset.ofHours(-7);
      case "pst", "akdt" -> ZoneOffset.ofHours(-8);
      case "akst" -> ZoneOffset.ofHours(-9);
      case "hst" -> ZoneOffset.ofHours(-10);
      default -> null;
    };
  }

  /** A skipped time takes the offset from before the change; a repeated one is its second pass. */
  public static Instant instant(LocalDateTime local, ZoneId zone) {
    return local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }

  public static LocalDateTime local(Instant instant, ZoneId zone) {
    return LocalDateTime.ofInstant(instant, zone);
  }
}
