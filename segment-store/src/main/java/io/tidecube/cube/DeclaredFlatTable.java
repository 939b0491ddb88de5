package io.tidecube.cube;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The computed and lookup columns of a cube file, and its filter. */
final class DeclaredFlatTable {
  private final DeclaredColumns columns;
  private final List<Lookup> lookups;
  private final Map<Field, FlatTable.Derived> ordered = new LinkedHashMap<>();

  DeclaredFlatTable(DeclaredColumns columns, List<Lookup> lookups) {
    this.columns = columns;
    this.lookups = lookups;
  }

  /** Whether a column's settings derive it. Refuses those that contradict each other. */
  static boolean derives(Setting column) {
    List<String> sources =
        Stream.of("path", "expression", "lookup").filter(key -> column.get(key).present()).toList();
    if (sources.size() > 1) {
      throw column.error(
          column.key() + " has " + String.join(" and ", sources) + ". Keep one of them.");
    }
    if (column.get("by").present() && !column.get("lookup").present()) {
      throw column.get("lookup").mustBe("the lookup and its column, such as countries.region");
    }
    return !sources.isEmpty() && !sources.contains("path");
  }

  /** The type of a lookup column, which is that of the column that it copies. */
  static ColumnType typeOf(Setting column, List<Lookup> lookups) {
    Setting source = column.get("lookup");
    ColumnType type = copied(source, lookup(source, lookups)).type();
    Setting declared = column.get("type");
    if (declared.present() && !DeclaredColumns.type(declared).equals(type)) {
      throw declared.mustBe(type + ", as " + source.scalar() + " is, or left out");
    }
    return type;
  }

  private static Lookup lookup(Setting source, List<Lookup> lookups) {
    String wanted = "the lookup and its column, such as countries.region";
    int dot = source.text(wanted).indexOf('.');
    if (dot < 0) {
      throw source.mustBe(wanted);
    }
    String name = source.scalar().substring(0, dot).strip();
    return lookups.stream()
        .filter(lookup -> lookup.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                source.error(
                    "there is no lookup %s.%s Apply its file before the cube's."
                        .formatted(
                            Setting.quoted(name),
                            Names.didYouMean(name, lookups.stream().map(Lookup::name).toList()))));
  }

  private static Field copied(Setting source, Lookup lookup) {
    return LookupFile.column(
        lookup, source, source.scalar().substring(source.scalar().indexOf('.') + 1).strip());
  }

  FlatTable read(Setting filter) {
    columns.derived().keySet().forEach(field -> place(field, new ArrayList<>()));
    return new FlatTable(
        List.copyOf(ordered.values()),
        filter.present() ? formula(filter, ColumnType.BOOLEAN) : null);
  }

  private void place(Field field, List<Field> readers) {
    Setting column = columns.derived().get(field);
    if (column == null || ordered.containsKey(field)) {
      return;
    }
    if (readers.contains(field)) {
      throw column.error(
          "%s depends on itself, through %s. Break the cycle. To compute it from the field of that name, declare another column with that path."
              .formatted(field, readers.subList(readers.indexOf(field), readers.size())));
    }
    FlatTable.Derived derived =
        column.get("lookup").present()
            ? new FlatTable.Derived(field, null, join(column))
            : new FlatTable.Derived(field, formula(column.get("expression"), field.type()), null);
    readers.add(field);
    derived.inputs().forEach(input -> place(input, readers));
    readers.remove(field);
    ordered.put(field, derived);
  }

  private FlatTable.Join join(Setting column) {
    Setting source = column.get("lookup");
    Lookup lookup = lookup(source, lookups);
    Setting by = column.get("by");
    List<Field> fields =
        by.items().stream()
            .map(item -> columns.resolve(item, item.text("a list of column names")))
            .toList();
    if (!lookup.isKeyedBy(fields)) {
      throw by.error(
          "by gives %s, but the key of %s is %s. List a column of the same type for each, in order."
              .formatted(typed(fields), lookup.name(), typed(lookup.key())));
    }
    if (fields.stream().anyMatch(field -> field.id() == Field.TIME_ID)) {
      throw by.error(
          "by cannot name the time, which is stored only to its grain. Name a column that is computed from it.");
    }
    return new FlatTable.Join(lookup.name(), copied(source, lookup).name(), fields);
  }

  private static List<String> typed(List<Field> fields) {
    return fields.stream().map(field -> field + " " + field.type()).toList();
  }

  private FlatTable.Formula formula(Setting setting, ColumnType type) {
    String sql = setting.text("a SQL expression such as amount > 100").strip();
    FormulaChecker checker =
        ServiceLoader.load(FormulaChecker.class, FormulaChecker.class.getClassLoader())
            .findFirst()
            .orElseThrow();
    try {
      return new FlatTable.Formula(sql, checker.inputsOf(sql, columns.all(), type));
    } catch (TidecubeException invalid) {
      throw setting.error(
          setting.key() + " " + Setting.quoted(sql) + " is not valid: " + invalid.getMessage());
    }
  }
}
