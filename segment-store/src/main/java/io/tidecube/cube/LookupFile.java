package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.List;

/** Reads a lookup file. Every error is a {@link TidecubeException} that gives the line. */
public final class LookupFile {
  private static final int MAX_COLUMNS = 1000;

  private LookupFile() {}

  /** Whether a file is meant as a lookup's: only they have a key. */
  public static boolean isOne(String yamlOrJson) {
    return YamlReader.read(yamlOrJson).get("key").present();
  }

  public static Lookup parse(String yamlOrJson) {
    return SettingsFile.read(
        yamlOrJson,
        "Lookup",
        "a name, a key and columns",
        file -> read(file.withKeys("name", "key", "columns")));
  }

  private static Lookup read(Setting file) {
    String name = CubeFile.name(file.get("name"));
    String wanted = "a map of 1 to " + MAX_COLUMNS + " names to types, such as {code: varchar}";
    List<Setting> declared = file.get("columns").entries(wanted);
    if (declared.isEmpty() || declared.size() > MAX_COLUMNS) {
      throw file.get("columns").mustBe(wanted);
    }
    List<Field> columns = new ArrayList<>();
    for (Setting column : declared) {
      columns.add(
          new Field(
              columns.size(),
              DeclaredColumns.checkName(column, column.key()),
              DeclaredColumns.type(column)));
    }
    Lookup keyless = new Lookup(name, List.copyOf(columns), List.of(), file.toJson().toString());
    List<Field> key = new ArrayList<>();
    for (Setting item : file.get("key").items()) {
      Field field = column(keyless, item, item.text("a list of column names").strip());
      if (key.contains(field)) {
        throw item.error(field + " is listed twice in key. Remove one.");
      }
      key.add(field);
    }
    if (key.isEmpty()) {
      throw file.get("key").mustBe("the columns that identify a row, such as [code]");
    }
    return new Lookup(name, keyless.columns(), List.copyOf(key), keyless.json());
  }

  static Field column(Lookup lookup, Setting where, String name) {
    return lookup
        .column(name)
        .orElseThrow(
            () ->
                where.error(
                    "lookup %s has no column %s.%s Its columns are %s."
                        .formatted(
                            lookup.name(),
                            Setting.quoted(name),
                            Names.didYouMean(
                                name, lookup.columns().stream().map(Field::name).toList()),
                            lookup.columns())));
  }
}
