package io.tidecube.postgres;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.system.Setting;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.TextOutput;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.Zones;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the values that clients set. One that would need results in another form is refused. */
final class SettingValues {
  static final List<String> MESSAGE_LEVELS =
      List.of(
          "debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice",
          "warning", "error");

  private static final List<String> ISOLATION_LEVELS =
      List.of("read uncommitted", "read committed", "repeatable read", "serializable");
  private static final Pattern DURATION =
      Pattern.compile("\\s*(\\d{1,10}(?:\\.\\d{1,9})?)\\s*(ms|s|min|h|d)?\\s*");
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(?:\\.\\d{1,20})?");

  /** From the largest down. */
  private static final List<Map.Entry<String, Integer>> UNITS =
      List.of(
          Map.entry("d", 86_400_000),
          Map.entry("h", 3_600_000),
          Map.entry("min", 60_000),
          Map.entry("s", 1000),
          Map.entry("ms", 1));

  private SettingValues() {}

  /** The value as SHOW gives it. */
  static String canonical(Setting setting, String value) {
    String lower = value.toLowerCase(Locale.ROOT);
    return switch (setting) {
      case TIMEZONE -> zone(value);
      case STATEMENT_TIMEOUT -> duration(millis(value));
      case CLIENT_MIN_MESSAGES -> oneOf(setting, lower, MESSAGE_LEVELS);
      case TRANSACTION_ISOLATION, DEFAULT_TRANSACTION_ISOLATION ->
          oneOf(setting, lower, ISOLATION_LEVELS);
      case DATESTYLE -> {
        Stream.of(lower.split(","))
            .forEach(part -> oneOf(setting, part.strip(), List.of("iso", "mdy", "us")));
        yield setting.initial();
      }
      case CLIENT_ENCODING -> {
        // SQL_ASCII asks for no conversion.
        String name =
            oneOf(setting, lower.replaceAll("[-']", ""), List.of("utf8", "unicode", "sql_ascii"));
        yield name.equals("sql_ascii") ? "SQL_ASCII" : setting.initial();
      }
      default -> value;
    };
  }

  static void checkUnchanged(Setting setting, String present, String value) {
    if (!value.equalsIgnoreCase(present)
        && !(present.equals("on") && value.equalsIgnoreCase("true"))) {
      throw new WireException(
          "55P02",
          "parameter \""
              + setting.label()
              + "\" cannot be changed from "
              + ValueErrors.quote(present));
    }
  }

  private static String oneOf(Setting setting, String value, List<String> allowed) {
    if (!allowed.contains(value)) {
      throw ValueErrors.invalid(
          "%s is not supported for parameter \"%s\". Use one of: %s"
              .formatted(ValueErrors.quote(value), setting.label(), String.join(", ", allowed)));
    }
    return value;
  }

  /** A number of hours counts east of Greenwich, and is kept in POSIX's form, which counts west. */
  private static String zone(String value) {
    String name = value;
    if (HOURS.matcher(value).matches()) {
      long minutes = Math.round(Double.parseDouble(value) * 60);
      name =
          (minutes > 0 ? "UTC-" : "UTC+")
              + TextOutput.padded(Math.abs(minutes) / 60, 2)
              + ":"
              + TextOutput.padded(Math.abs(minutes) % 60, 2);
    }
    String id = Zones.ofSession(name).getId();
    return id.equalsIgnoreCase(name) ? id : name.equalsIgnoreCase("utc") ? "UTC" : name;
  }

  static long millis(String value) {
    Matcher parts = DURATION.matcher(value);
    if (!parts.matches()) {
      throw ValueErrors.invalid(
          ValueErrors.quote(value)
              + " is not a time limit. Write it as 500ms, 30s or 2min, or 0 for none");
    }
    int unit =
        UNITS.stream()
            .filter(named -> named.getKey().equals(parts.group(2)))
            .mapToInt(Map.Entry::getValue)
            .findAny()
            .orElse(1);
    return Casts.inRange(Math.round(Double.parseDouble(parts.group(1)) * unit), SqlType.INTEGER);
  }

  private static String duration(long millis) {
    return UNITS.stream()
        .filter(unit -> millis > 0 && millis % unit.getValue() == 0)
        .map(unit -> millis / unit.getValue() + unit.getKey())
        .findFirst()
        .orElse("0");
  }
}
