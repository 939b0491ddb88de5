package io.tidecube.sql.function;

import io.tidecube.sql.Keywords;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.ScalarFunction.Trait;
import io.tidecube.sql.system.CatalogType;
import io.tidecube.sql.system.Client;
import io.tidecube.sql.system.ObjectName;
import io.tidecube.sql.system.ObjectNames;
import io.tidecube.sql.system.Setting;
import io.tidecube.sql.system.SystemCatalog;
import io.tidecube.sql.value.ValueErrors;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions that describe the session and the catalog. */
final class SystemFunctions {
  private static final Set<String> HELD_PRIVILEGES =
      Set.of("select", "usage", "connect", "execute");
  private static final List<String> SIZE_UNITS = List.of("bytes", "kB", "MB", "GB", "TB", "PB");

  private SystemFunctions() {}

  static void defineIn(Functions all) {
    session(all);
    objects(all);
    privileges(all);
    absent(all);
    all.define("pg_size_pretty(bigint) text", a -> prettySize(a.whole(0)));
    all.define("pg_get_keywords() text", a -> Keywords.all(), Trait.RETURNS_SET);
    // The one record that drivers take apart, (x, n), is held as an array of two.
    all.define(
        "_pg_expandarray(bigint[]) bigint[]",
        a ->
            IntStream.range(0, a.array(0).size())
                .mapToObj(i -> Arrays.asList(a.array(0).get(i), i + 1L))
                .toList(),
        Trait.RETURNS_SET);
    all.define("$field(bigint[],text) bigint", SystemFunctions::field);
  }

  private static void session(Functions all) {
    all.define(
        "version() text",
        a -> "PostgreSQL " + Setting.SERVER_VERSION.initial() + " on Java, 64-bit");
    all.define(
        "current_user current_role session_user getpgusername() text", a -> client(a).user());
    all.define("current_database current_catalog() text", a -> client(a).database());
    all.define("current_schema() text", a -> SqlTable.DEFAULT_SCHEMA);
    all.define(
        "current_schemas(bool) text[]",
        a ->
            (Boolean) a.get(0)
                ? List.of("pg_catalog", SqlTable.DEFAULT_SCHEMA)
                : List.of(SqlTable.DEFAULT_SCHEMA));
    all.define(
        "current_setting(text,bool?) text",
        a ->
            a.size() > 1 && (Boolean) a.get(1)
                ? client(a).setting(a.text(0))
                : client(a).requiredSetting(a.text(0)));
    all.define("pg_backend_pid() int", a -> (long) client(a).processId());
    all.define("pg_is_in_recovery() bool", a -> false);
    all.define("pg_my_temp_schema() oid", a -> 0L);
    all.define(
        "pg_client_encoding getdatabaseencoding() text", a -> Setting.SERVER_ENCODING.initial());
    all.define(
        "pg_encoding_to_char(int) text",
        a -> a.whole(0) == 6 ? Setting.SERVER_ENCODING.initial() : "");
  }

  private static void objects(Functions all) {
    for (SqlType kind : SqlType.values()) {
      if (kind.namesObject()) {
        all.define(
            "to_" + kind + "(text) " + kind,
            a -> ObjectNames.find(kind, a.text(0), a.session().environment()));
      }
    }
    all.define("format_type(oid,int) text", SystemFunctions::formatType, Trait.SEES_NULLS);
    all.define(
        "pg_get_userbyid(oid) text",
        a -> {
          ObjectName role =
              ObjectNames.find(SqlType.REGROLE, a.whole(0), a.session().environment());
          return role == null ? "unknown (OID=" + a.whole(0) + ")" : role.name();
        });
    all.define(
        "pg_table_is_visible(oid) bool",
        a -> {
          SqlTable table = a.session().environment().catalog().table(a.whole(0));
          return table == null ? null : SystemCatalog.isVisible(table);
        });
    all.define(
        "pg_type_is_visible pg_function_is_visible pg_collation_is_visible(oid) bool", a -> true);
    all.define("pg_is_other_temp_schema pg_relation_is_publishable(oid) bool", a -> false);
  }

  /** The catalog lists only what the caller may read, and nobody may write. */
  private static void privileges(Functions all) {
    for (String user : List.of("", "text,", "oid,")) {
      for (String object : List.of("text,", "oid,")) {
        String start = "(" + user + object;
        int position = user.isEmpty() ? 0 : 1;
        ScalarFunction.Body onTable =
            a -> {
              ObjectName table =
                  ObjectNames.resolve(SqlType.REGCLASS, a.get(position), a.session().environment());
              return a.session().environment().catalog().table(table.oid()) == null
                  ? null
                  : isHeld(a);
            };
        all.define("has_table_privilege has_any_column_privilege" + start + "text) bool", onTable);
        all.define("has_column_privilege" + start + "text,text) bool", onTable);
        all.define("has_column_privilege" + start + "int,text) bool", onTable);
        all.define(
            "has_schema_privilege has_database_privilege has_type_privilege has_function_privilege has_sequence_privilege pg_has_role"
                + start
                + "text) bool",
            SystemFunctions::isHeld);
      }
    }
  }

  private static boolean isHeld(Arguments a) {
    return TextFunctions.split(a, a.text(a.size() - 1), ",").stream()
        .anyMatch(privilege -> HELD_PRIVILEGES.contains(privilege.trim().toLowerCase(Locale.ROOT)));
  }

  /**
   * These give NULL: there are no comments, defaults, indexes or views, and sizes are not known
   * here.
   */
  private static void absent(Functions all) {
    Stream.of(
            "obj_description shobj_description(oid,text?) text",
            "col_description(oid,bigint) text",
            "pg_get_expr(text,oid,bool?) text",
            "pg_get_indexdef(oid,bigint?,bool?) text",
            "pg_get_constraintdef pg_get_viewdef pg_get_ruledef pg_get_triggerdef(oid,bool?) text",
            "pg_get_partkeydef pg_get_statisticsobjdef_columns pg_tablespace_location(oid) text",
            "pg_get_functiondef pg_get_function_result pg_get_function_arguments pg_get_function_identity_arguments(oid) text",
            "pg_get_serial_sequence(text,text) text",
            "pg_stat_get_numscans(oid) bigint",
            "pg_relation_size pg_table_size pg_total_relation_size pg_indexes_size pg_database_size pg_tablespace_size(oid) bigint",
            "pg_relation_size pg_table_size pg_total_relation_size pg_indexes_size pg_database_size pg_tablespace_size(text) bigint")
        .forEach(signature -> all.define(signature, a -> null));
  }

  private static Client client(Arguments a) {
    return a.session().environment().client();
  }

  private static @Nullable String formatType(Arguments a) {
    if (a.values().get(0) == null) {
      return null;
    }
    CatalogType type = CatalogType.find(a.whole(0));
    if (type == null) {
      return a.whole(0) == 0 ? "-" : "???";
    }
    return type.format(a.values().get(1) == null ? -1 : a.whole(1));
  }

  private static @Nullable Object field(Arguments a) {
    int index = List.of("x", "n").indexOf(a.text(1));
    if (index < 0 || a.array(0).size() != 2) {
      throw ValueErrors.invalid("only the fields x and n of _pg_expandarray can be selected");
    }
    return a.array(0).get(index);
  }

  private static String prettySize(long bytes) {
    int unit = 0;
    double size = (double) bytes;
    for (;
        unit < SIZE_UNITS.size() - 1 && Math.abs(size) >= (unit == 0 ? 10_240 : 10_239.5);
        unit++) {
      size /= 1024;
    }
    return Long.signum(bytes) * Math.round(Math.abs(size)) + " " + SIZE_UNITS.get(unit);
  }
}
