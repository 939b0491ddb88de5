package io.tidecube.sql.system;

import io.tidecube.column.ColumnType;
import io.tidecube.sql.SqlType;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code pg_type}, under PostgreSQL's own number.
 *
 * @param bytes the size of a value, or -1 if it varies
 * @param element for an array, the type of its elements
 */
public record CatalogType(
    long oid,
    String name,
    String sqlName,
    int bytes,
    char category,
    SqlType type,
    @Nullable CatalogType element) {
  private static final Map<Long, CatalogType> BY_OID = new TreeMap<>();
  private static final Map<SqlType, CatalogType> BY_TYPE = new EnumMap<>(SqlType.class);

  /** PostgreSQL's modifiers count the four bytes of a value's header. */
  private static final int HEADER = 4;

  static {
    add(16, 1000, 1, 'B', SqlType.BOOLEAN);
    add(20, 1016, 8, 'N', SqlType.BIGINT);
    add(21, 1005, 2, 'N', SqlType.SMALLINT);
    add(23, 1007, 4, 'N', SqlType.INTEGER);
    add(24, 1008, 4, 'N', SqlType.REGPROC);
    add(25, 1009, -1, 'S', SqlType.TEXT);
    add(700, 1021, 4, 'N', SqlType.REAL);
    add(701, 1022, 8, 'N', SqlType.DOUBLE);
    add(1082, 1182, 4, 'D', SqlType.DATE);
    add(1083, 1183, 8, 'D', SqlType.TIME);
    add(1114, 1115, 8, 'D', SqlType.TIMESTAMP);
    add(1184, 1185, 8, 'D', SqlType.TIMESTAMPTZ);
    add(1186, 1187, 16, 'T', SqlType.INTERVAL);
    add(1700, 1231, -1, 'N', SqlType.NUMERIC);
    add(2205, 2210, 4, 'N', SqlType.REGCLASS);
    add(2206, 2211, 4, 'N', SqlType.REGTYPE);
    add(4089, 4090, 4, 'N', SqlType.REGNAMESPACE);
    add(4096, 4097, 4, 'N', SqlType.REGROLE);
    add(new CatalogType(18, "char", "\"char\"", 1, 'S', SqlType.TEXT, null), 1002);
    add(new CatalogType(19, "name", "name", 64, 'S', SqlType.TEXT, null), 1003);
    add(new CatalogType(26, "oid", "oid", 4, 'N', SqlType.BIGINT, null), 1028);
    add(new CatalogType(1042, "bpchar", "character", -1, 'S', SqlType.TEXT, null), 1014);
    add(new CatalogType(1043, "varchar", "character varying", -1, 'S', SqlType.TEXT, null), 1015);
    add(new CatalogType(705, "unknown", "unknown", -2, 'X', SqlType.UNKNOWN, null));
  }

  private static void add(long oid, long arrayOid, int bytes, char category, SqlType type) {
    add(
        new CatalogType(oid, type.catalogName(), type.sqlName(), bytes, category, type, null),
        arrayOid);
  }

  private static void add(CatalogType type, long arrayOid) {
    add(type);
    add(
        new CatalogType(
            arrayOid, "_" + type.name, type.sqlName + "[]", -1, 'A', type.type.array(), type));
  }

  private static void add(CatalogType type) {
    BY_OID.put(type.oid, type);
    BY_TYPE.putIfAbsent(type.type, type);
  }

  static Collection<CatalogType> all() {
    return BY_OID.values();
  }

  public static @Nullable CatalogType find(long oid) {
    return BY_OID.get(oid);
  }

  /** The type as which a value is reported. */
  public static CatalogType of(SqlType type) {
    return Objects.requireNonNull(BY_TYPE.get(type));
  }

  /** A column's {@code atttypmod}. */
  static int modifier(@Nullable ColumnType declared) {
    return declared == null || declared.kind() != ColumnType.Kind.DECIMAL
        ? -1
        : ((declared.precision() << 16) | declared.scale()) + HEADER;
  }

  /** The name with a modifier, such as {@code numeric(12,2)}. */
  public String format(long modifier) {
    long size = modifier - HEADER;
    if (size < 0) {
      return sqlName;
    }
    return switch (name) {
      case "numeric" -> "numeric(" + (size >> 16) + "," + (size & 0xFFFF) + ")";
      case "varchar", "bpchar" -> sqlName + "(" + size + ")";
      default -> sqlName;
    };
  }

  long arrayOid() {
    return all().stream()
        .filter(array -> equals(array.element))
        .mapToLong(CatalogType::oid)
        .findAny()
        .orElse(0);
  }

  long collation() {
    return type == SqlType.TEXT || type == SqlType.TEXT_ARRAY ? SystemCatalog.COLLATION : 0;
  }
}
