package io.tidecube.sql.system;

import io.tidecube.sql.SqlTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers a fixed list of tables, and the system's own tables that describe them. Immutable. */
public final class SystemCatalog {
  static final long PG_CATALOG = 11;
  static final long OWNER = 10;
  static final long CALLER = 12;
  static final long DATABASE = 13;
  static final long COLLATION = 100;
  static final long TABLESPACE = 1663;
  static final String OWNER_NAME = "tidecube";

  private static final long FIRST_USER_OID = 16_384;

  private final Map<Long, SqlTable> tables = new LinkedHashMap<>();
  private final Map<Long, String> schemas = new LinkedHashMap<>();

  public SystemCatalog(List<? extends SqlTable> userTables) {
    schemas.put(PG_CATALOG, "pg_catalog");
    schemas.put(2200L, SqlTable.DEFAULT_SCHEMA);
    schemas.put(13_000L, "information_schema");
    for (SqlTable table : userTables) {
      tables.put(freeOid(table.schema() + "." + table.name()), table);
      if (!schemas.containsValue(table.schema())) {
        schemas.put(freeOid(table.schema()), table.schema());
      }
    }
    SystemTable.ALL.forEach(table -> tables.put(table.oid(), table));
  }

  /** A number follows from the name, so that it holds while other tables come and go. */
  private long freeOid(String name) {
    long oid = FIRST_USER_OID + (name.hashCode() & 0x3FFF_FFFF);
    while (tables.containsKey(oid) || schemas.containsKey(oid)) {
      oid++;
    }
    return oid;
  }

  /** The given tables, and then the system's. */
  public List<SqlTable> tables() {
    return List.copyOf(tables.values());
  }

  public @Nullable SqlTable table(long oid) {
    return tables.get(oid);
  }

  Map<Long, SqlTable> tablesByOid() {
    return tables;
  }

  Map<Long, String> schemasByOid() {
    return schemas;
  }

  long schemaOid(SqlTable table) {
    return schemas.keySet().stream()
        .filter(oid -> table.schema().equals(schemas.get(oid)))
        .findAny()
        .orElseThrow();
  }

  /** Whether a query can name the table without its schema. */
  public static boolean isVisible(SqlTable table) {
    return table.schema().equals(SqlTable.DEFAULT_SCHEMA) || table.schema().equals("pg_catalog");
  }
}
