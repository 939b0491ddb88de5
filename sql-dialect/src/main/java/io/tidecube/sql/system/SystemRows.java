package io.tidecube.sql.system;

import static java.util.Map.entry;

import io.tidecube.column.ColumnType;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Interval;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one system table for one query. */
final class SystemRows {
  /** By table. One that is not here has no rows. */
  static final Map<String, Consumer<SystemRows>> SOURCES =
      Map.ofEntries(
          entry("pg_namespace", SystemRows::namespaces),
          entry("pg_class", SystemRows::classes),
          entry("pg_attribute", SystemRows::attributes),
          entry("pg_type", SystemRows::types),
          entry("pg_proc", SystemRows::procedures),
          entry(
              "pg_database",
              rows -> rows.add("oid", SystemCatalog.DATABASE, "datname", rows.client.database())),
          entry("pg_roles", rows -> rows.roles("oid", "rolname")),
          entry("pg_user", rows -> rows.roles("usesysid", "usename")),
          entry("pg_tablespace", rows -> rows.add("oid", SystemCatalog.TABLESPACE)),
          entry("pg_collation", rows -> rows.add("oid", SystemCatalog.COLLATION)),
          entry("pg_settings", SystemRows::settings),
          entry(
              "pg_tables",
              rows ->
                  rows.catalog
                      .tables()
                      .forEach(
                          table ->
                              rows.add("schemaname", table.schema(), "tablename", table.name()))),
          entry("pg_stat_user_tables", SystemRows::userTables),
          entry("pg_timezone_names", SystemRows::zones),
          entry(
              "schemata",
              rows ->
                  rows.catalog
                      .schemasByOid()
                      .values()
                      .forEach(
                          name ->
                              rows.add(
                                  "catalog_name", rows.client.database(), "schema_name", name))),
          entry("tables", SystemRows::tables),
          entry("columns", SystemRows::columns),
          entry("table_privileges", SystemRows::grants),
          entry("role_table_grants", SystemRows::grants),
          entry("character_sets", SystemRows::add));

  private final SystemTable target;
  private final Session session;
  private final SystemCatalog catalog;
  private final Client client;
  private final List<Object[]> added = new ArrayList<>();

  SystemRows(SystemTable target, Session session) {
    this.target = target;
    this.session = session;
    this.catalog = session.environment().catalog();
    this.client = session.environment().client();
  }

  List<Object[]> added() {
    return added;
  }

  private void add(@Nullable Object... namesAndValues) {
    added.add(target.row(namesAndValues));
  }

  private void namespaces() {
    catalog.schemasByOid().forEach((oid, name) -> add("oid", oid, "nspname", name));
  }

  private void classes() {
    catalog
        .tablesByOid()
        .forEach(
            (oid, table) ->
                add(
                    "oid",
                    oid,
                    "relname",
                    table.name(),
                    "relnamespace",
                    catalog.schemaOid(table),
                    "relnatts",
                    table.columns().size()));
  }

  private void userTables() {
    catalog
        .tablesByOid()
        .forEach(
            (oid, table) -> {
              if (!(table instanceof SystemTable)) {
                add("relid", oid, "schemaname", table.schema(), "relname", table.name());
              }
            });
  }

  private void attributes() {
    catalog
        .tablesByOid()
        .forEach(
            (oid, table) -> {
              int number = 0;
              for (SqlColumn column : table.columns()) {
                CatalogType type = CatalogType.of(column.type());
                int modifier = CatalogType.modifier(table.declaredType(number++));
                add(
                    "attrelid",
                    oid,
                    "attname",
                    column.name(),
                    "atttypid",
                    type.oid(),
                    "attlen",
                    type.bytes(),
                    "attnum",
                    number,
                    "attndims",
                    column.type().isArray() ? 1 : 0,
                    "atttypmod",
                    modifier,
                    "attcollation",
                    type.collation());
              }
            });
  }

  private void types() {
    for (CatalogType type : CatalogType.all()) {
      CatalogType element = type.element();
      add(
          "oid",
          type.oid(),
          "typname",
          type.name(),
          "typlen",
          type.bytes(),
          "typtype",
          type.type() == SqlType.UNKNOWN ? "p" : "b",
          "typcategory",
          String.valueOf(type.category()),
          "typelem",
          element == null ? 0 : element.oid(),
          "typarray",
          type.arrayOid(),
          "typinput",
          element == null ? ObjectNames.NONE : ObjectNames.ARRAY_IN,
          "typreceive",
          element == null ? ObjectNames.NONE : ObjectNames.ARRAY_RECV,
          "typcollation",
          type.collation());
    }
  }

  private void procedures() {
    List.of(ObjectNames.ARRAY_IN, ObjectNames.ARRAY_RECV)
        .forEach(function -> add("oid", function.oid(), "proname", function.name()));
  }

  private void roles(String oidColumn, String nameColumn) {
    ObjectNames.roles(client).forEach((oid, name) -> add(oidColumn, oid, nameColumn, name));
  }

  private void settings() {
    for (Setting setting : Setting.values()) {
      add(
          "name",
          setting.label(),
          "setting",
          client.setting(setting),
          "context",
          setting.use() == Setting.Use.FIXED ? "internal" : "user",
          "boot_val",
          setting.initial(),
          "reset_val",
          setting.initial());
    }
  }

  private void zones() {
    for (String name : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
      ZoneRules rules = ZoneId.of(name).getRules();
      add(
          "name",
          name,
          "utc_offset",
          new Interval(0, 0, rules.getOffset(session.now()).getTotalSeconds() * Interval.SECOND),
          "is_dst",
          rules.isDaylightSavings(session.now()));
    }
  }

  private void tables() {
    catalog
        .tables()
        .forEach(
            table ->
                add(
                    "table_catalog",
                    client.database(),
                    "table_schema",
                    table.schema(),
                    "table_name",
                    table.name(),
                    "table_type",
                    table instanceof SystemTable ? "VIEW" : "BASE TABLE"));
  }

  private void grants() {
    catalog
        .tables()
        .forEach(
            table ->
                add(
                    "grantee",
                    client.user(),
                    "table_catalog",
                    client.database(),
                    "table_schema",
                    table.schema(),
                    "table_name",
                    table.name()));
  }

  private void columns() {
    for (SqlTable table : catalog.tables()) {
      int number = 0;
      for (SqlColumn column : table.columns()) {
        SqlType type = column.type();
        ColumnType declared = table.declaredType(number++);
        ColumnType decimal = type == SqlType.NUMERIC ? declared : null;
        add(
            "table_catalog",
            client.database(),
            "table_schema",
            table.schema(),
            "table_name",
            table.name(),
            "column_name",
            column.name(),
            "ordinal_position",
            number,
            "data_type",
            type.isArray() ? "ARRAY" : type.sqlName(),
            "numeric_precision",
            decimal != null ? (Object) decimal.precision() : bits(type),
            "numeric_precision_radix",
            type.isNumber() ? (type == SqlType.NUMERIC ? 10 : 2) : null,
            "numeric_scale",
            decimal != null ? (Object) decimal.scale() : type.isInteger() ? 0 : null,
            "datetime_precision",
            type.isPointInTime() ? (type == SqlType.DATE ? 0 : 6) : null,
            "udt_catalog",
            client.database(),
            "udt_name",
            type.catalogName(),
            "dtd_identifier",
            Integer.toString(number));
      }
    }
  }

  private static @Nullable Integer bits(SqlType type) {
    return switch (type) {
      case SMALLINT, INTEGER, BIGINT -> CatalogType.of(type).bytes() * Byte.SIZE;
      case REAL -> 24;
      case DOUBLE -> 53;
      default -> null;
    };
  }
}
