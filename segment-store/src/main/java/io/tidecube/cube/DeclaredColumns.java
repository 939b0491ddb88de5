package io.tidecube.cube;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube.OnError;
import io.tidecube.cube.Cube.Reading;
import io.tidecube.error.Names;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code columns} of a cube file and its time column, with their permanent ids. */
final class DeclaredColumns {
  private static final int MAX_COLUMNS = 1000;
  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_PATH_LENGTH = 16;
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric) *\\( *(\\d{1,3}) *(?:, *(\\d{1,3}) *)?\\)");
  private static final String TYPES =
      "varchar, boolean, integer, bigint, double, decimal(p,s), date or timestamp";

  private final Map<String, Field> byName = new LinkedHashMap<>();
  private final Map<Integer, Reading> readings = new HashMap<>();
  private final Map<Field, Setting> derived = new LinkedHashMap<>();
  private final List<Lookup> lookups;
  private final Field time;
  private int nextId;

  DeclaredColumns(Setting timing, Setting columns, @Nullable Cube previous, List<Lookup> lookups) {
    this.lookups = lookups;
    Setting timeColumn = timing.get("column");
    String timeName =
        timing.present()
            ? checkName(timeColumn, timeColumn.text("the name of the event's time field"))
            : Cube.Time.HIDDEN;
    time =
        previous != null && previous.time().field().name().equalsIgnoreCase(timeName)
            ? previous.time().field()
            : new Field(Field.TIME_ID, timeName, ColumnType.TIMESTAMP);
    byName.put(Setting.fold(timeName), time);
    readings.put(time.id(), new Reading(List.of(timeName), OnError.REJECT, null));
    nextId = previous == null ? Field.TIME_ID + 1 : previous.nextFieldId();
    List<Setting> entries = columns.entries("a map of names to types, such as {country: varchar}");
    if (entries.size() > MAX_COLUMNS) {
      throw columns.error(
          "a cube has at most " + MAX_COLUMNS + " columns. Declare only those in use.");
    }
    for (Setting column : entries) {
      declare(column, previous == null ? List.of() : previous.columns());
    }
  }

  private void declare(Setting column, List<Field> previous) {
    String name = checkName(column, column.key());
    boolean longForm = column.shape() == Setting.Shape.MAP;
    if (longForm) {
      column.withKeys("type", "path", "on_error", "before", "expression", "lookup", "by");
    }
    boolean derives = longForm && DeclaredFlatTable.derives(column);
    Reading reading =
        new Reading(
            column.get("path").orElse(List.of(name), DeclaredColumns::path),
            column
                .get("on_error")
                .orElse(OnError.REJECT, set -> set.oneOf(List.of(OnError.values()))),
            null);
    if (time.equals(byName.get(Setting.fold(name)))) {
      if (derives) {
        throw column.error(
            "the time is read from the event, so "
                + name
                + " cannot be derived. Use path and time.format.");
      }
      if (reading.onError() != OnError.REJECT) {
        throw column.error(
            "an event needs its time, so " + name + " cannot be set_null. Remove on_error.");
      }
      if (column.get("path").present()) {
        readings.put(time.id(), reading);
      }
      return;
    }
    ColumnType type =
        derives && column.get("lookup").present()
            ? DeclaredFlatTable.typeOf(column, lookups)
            : type(longForm ? column.get("type") : column);
    Field field =
        previous.stream()
            .filter(
                old ->
                    Setting.fold(old.name()).equals(Setting.fold(name)) && old.type().equals(type))
            .findFirst()
            .orElseGet(() -> new Field(nextId++, name, type));
    byName.put(Setting.fold(name), field);
    if (derives) {
      derived.put(field, column);
    }
    readings.put(field.id(), new Reading(reading.path(), reading.onError(), before(column, type)));
  }

  /** Here alone, a key that is set to null differs from one that is left out. */
  private static Cube.@Nullable Past before(Setting column, ColumnType type) {
    Setting before = column.get("before");
    if (!column.children().contains(before)) {
      return null;
    }
    if (!before.present()) {
      return new Cube.Past(null);
    }
    try {
      if (before.shape() == Setting.Shape.SCALAR) {
        type.parse(before.scalar());
        return new Cube.Past(before.scalar());
      }
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException unfit) {
      // Reported below.
    }
    throw before.mustBe(
        "null, or a value of type "
            + type
            + (type.equals(ColumnType.TIMESTAMP) ? " such as 2025-01-31T00:00:00Z" : ""));
  }

  static String checkName(Setting where, String name) {
    if (name.isEmpty()
        || name.length() > MAX_NAME_LENGTH
        || !name.equals(name.strip())
        || name.chars().anyMatch(Character::isISOControl)) {
      throw where.error(
          "%s cannot name a column. Use 1 to %s printable characters, with no space at either end."
              .formatted(Setting.quoted(name), MAX_NAME_LENGTH));
    }
    return name;
  }

  private static List<String> path(Setting path) {
    String wanted = "up to " + MAX_PATH_LENGTH + " keys, as in geo.city or [geo, city]";
    List<String> keys =
        path.shape() == Setting.Shape.LIST
            ? path.items().stream().map(key -> key.text(wanted)).toList()
            : List.of(path.text(wanted).split("\\.", -1));
    if (keys.isEmpty() || keys.size() > MAX_PATH_LENGTH || keys.contains("")) {
      throw path.mustBe(wanted);
    }
    if (path.shape() == Setting.Shape.SCALAR && path.scalar().matches("\\$\\..*|.*\\[\\d+].*")) {
      throw path.mustBe(wanted + ", with no $ and no array index");
    }
    return keys;
  }

  static ColumnType type(Setting type) {
    String spelling = Setting.fold(type.text("a type: " + TYPES).strip());
    Matcher decimal = DECIMAL.matcher(spelling);
    if (decimal.matches()) {
      int precision = Integer.parseInt(decimal.group(1));
      int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
      if (precision < 1 || precision > ColumnType.MAX_PRECISION || scale > precision) {
        throw type.mustBe(
            "a decimal(p,s) with p from 1 to " + ColumnType.MAX_PRECISION + " and s from 0 to p");
      }
      return ColumnType.decimal(precision, scale);
    }
    return switch (spelling) {
      case "varchar", "text", "string" -> ColumnType.VARCHAR;
      case "boolean", "bool" -> ColumnType.BOOLEAN;
      case "integer", "int" -> ColumnType.INTEGER;
      case "bigint", "long" -> ColumnType.BIGINT;
      case "double", "double precision", "float" -> ColumnType.DOUBLE;
      case "date" -> ColumnType.DATE;
      case "timestamp", "timestamptz" -> ColumnType.TIMESTAMP;
      default ->
          throw type.error(
              "unknown type %s.%s Use %s."
                  .formatted(
                      Setting.quoted(type.scalar()),
                      Names.didYouMean(spelling, List.of(TYPES.split(", | or ", -1))),
                      TYPES));
    };
  }

  /** The column of a name, which may be the time. */
  Field resolve(Setting where, String name) {
    Field field = byName.get(Setting.fold(name.strip()));
    if (field == null) {
      throw where.error(
          "unknown column %s in %s.%s Every column in use must be declared under columns."
              .formatted(
                  Setting.quoted(name),
                  where.key(),
                  Names.didYouMean(name, byName.values().stream().map(Field::name).toList())));
    }
    return field;
  }

  /** The columns that a list names, less the time, which every cuboid has anyway. */
  List<Field> resolveAll(Setting list) {
    Set<Field> fields = new LinkedHashSet<>();
    for (Setting item : list.items()) {
      Field field = resolve(item, item.text("a list of column names"));
      if (!fields.add(field)) {
        throw item.error(field + " is listed twice in " + list.key() + ". Remove one.");
      }
    }
    fields.remove(time);
    return List.copyOf(fields);
  }

  Field time() {
    return time;
  }

  List<Field> all() {
    return List.copyOf(byName.values());
  }

  /** The settings of the computed and lookup columns. */
  Map<Field, Setting> derived() {
    return derived;
  }

  List<Field> others() {
    return byName.values().stream().skip(1).toList();
  }

  Map<Integer, Reading> readings() {
    return Map.copyOf(readings);
  }

  int nextId() {
    return nextId;
  }
}
