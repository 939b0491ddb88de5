package io.tidecube.sql;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.ColumnType;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** The PostgreSQL types of the dialect. Each says how its values are boxed. */
public enum SqlType {
  /** Boolean. */
  BOOLEAN("boolean", "bool", SqlTypeName.BOOLEAN),
  /** Long. */
  SMALLINT("smallint", "int2", SqlTypeName.SMALLINT),
  /** Long. */
  INTEGER("integer", "int4", SqlTypeName.INTEGER),
  /** Long. */
  BIGINT("bigint", "int8", SqlTypeName.BIGINT),
  /** BigDecimal, whose scale is the value's own and never negative. */
  NUMERIC("numeric", "numeric", SqlTypeName.DECIMAL),
  /** Float. */
  REAL("real", "float4", SqlTypeName.REAL),
  /** Double. */
  DOUBLE("double precision", "float8", SqlTypeName.DOUBLE),
  /** String. */
  TEXT("text", "text", SqlTypeName.VARCHAR),
  /** LocalDate. */
  DATE("date", "date", SqlTypeName.DATE),
  /** LocalDateTime. */
  TIMESTAMP("timestamp without time zone", "timestamp", SqlTypeName.TIMESTAMP),
  /** Instant. */
  TIMESTAMPTZ(
      "timestamp with time zone", "timestamptz", SqlTypeName.TIMESTAMP_WITH_LOCAL_TIME_ZONE),
  /** LocalTime. */
  TIME("time without time zone", "time", SqlTypeName.TIME),
  /** {@link io.tidecube.sql.value.Interval}. */
  INTERVAL("interval", "interval", SqlTypeName.INTERVAL_DAY_SECOND),
  /** {@link ObjectName}, as are the next four. Calcite's unsigned types only tell them apart. */
  REGCLASS("regclass", "regclass", SqlTypeName.UBIGINT),
  REGTYPE("regtype", "regtype", SqlTypeName.UINTEGER),
  REGNAMESPACE("regnamespace", "regnamespace", SqlTypeName.USMALLINT),
  REGPROC("regproc", "regproc", SqlTypeName.UTINYINT),
  REGROLE("regrole", "regrole", SqlTypeName.TINYINT),
  /** A quoted literal, NULL or parameter whose use has yet to give it a type. Never a result. */
  UNKNOWN("unknown", "unknown", SqlTypeName.CHAR),
  /** Every array is a List, which may hold nulls. */
  BOOLEAN_ARRAY(BOOLEAN),
  SMALLINT_ARRAY(SMALLINT),
  INTEGER_ARRAY(INTEGER),
  BIGINT_ARRAY(BIGINT),
  NUMERIC_ARRAY(NUMERIC),
  REAL_ARRAY(REAL),
  DOUBLE_ARRAY(DOUBLE),
  TEXT_ARRAY(TEXT),
  DATE_ARRAY(DATE),
  TIMESTAMP_ARRAY(TIMESTAMP),
  TIMESTAMPTZ_ARRAY(TIMESTAMPTZ),
  TIME_ARRAY(TIME),
  INTERVAL_ARRAY(INTERVAL),
  REGCLASS_ARRAY(REGCLASS),
  REGTYPE_ARRAY(REGTYPE),
  REGNAMESPACE_ARRAY(REGNAMESPACE),
  REGPROC_ARRAY(REGPROC),
  REGROLE_ARRAY(REGROLE);

  private static final Map<String, SqlType> BY_NAME = new HashMap<>();
  private static final Map<SqlTypeName, SqlType> BY_CALCITE_NAME = new EnumMap<>(SqlTypeName.class);
  private static final Map<SqlType, SqlType> ARRAYS = new EnumMap<>(SqlType.class);

  static {
    for (SqlType type : values()) {
      if (type != UNKNOWN) {
        BY_NAME.put(type.sqlName, type);
        BY_NAME.put(type.catalogName, type);
      }
      if (type.isArray()) {
        ARRAYS.put(type.element(), type);
      } else {
        BY_CALCITE_NAME.put(type.calciteName, type);
      }
    }
    BY_NAME.putAll(Map.of("int", INTEGER, "decimal", NUMERIC, "float", DOUBLE, "double", DOUBLE));
    BY_NAME.putAll(Map.of("varchar", TEXT, "character varying", TEXT, "name", TEXT));
    BY_NAME.putAll(Map.of("bpchar", TEXT, "char", TEXT, "oid", BIGINT));
    BY_NAME.putAll(Map.of("int2vector", SMALLINT_ARRAY, "oidvector", BIGINT_ARRAY));
  }

  private final String sqlName;
  private final String catalogName;
  private final SqlTypeName calciteName;
  private final @Nullable SqlType element;

  SqlType(String sqlName, String catalogName, SqlTypeName calciteName) {
    this.sqlName = sqlName;
    this.catalogName = catalogName;
    this.calciteName = calciteName;
    this.element = null;
  }

  SqlType(SqlType element) {
    this.sqlName = element.sqlName + "[]";
    this.catalogName = "_" + element.catalogName;
    this.calciteName = SqlTypeName.ARRAY;
    this.element = element;
  }

  /** The type of a plan's column or expression. A literal of no other type is text. */
  public static SqlType of(RelDataType type) {
    return ofOperand(type).orText();
  }

  public static SqlType of(ColumnType type) {
    return switch (type.kind()) {
      case VARCHAR -> TEXT;
      case BOOLEAN -> BOOLEAN;
      case INTEGER -> INTEGER;
      case BIGINT -> BIGINT;
      case DOUBLE -> DOUBLE;
      case DECIMAL -> NUMERIC;
      case DATE -> DATE;
      case TIMESTAMP -> TIMESTAMPTZ;
      case BINARY -> throw new IllegalArgumentException("SQL cannot read a measure's state");
    };
  }

  /** Like {@link #of(RelDataType)}, but leaves an untyped literal {@link #UNKNOWN}. */
  public static SqlType ofOperand(RelDataType type) {
    RelDataType component = type.getComponentType();
    return component != null
        ? of(component).array()
        : BY_CALCITE_NAME.getOrDefault(type.getSqlTypeName(), UNKNOWN);
  }

  /** The type with a lower-case name such as {@code int8} or {@code double precision[]}. */
  public static SqlType named(String name) {
    if (name.endsWith("[]")) {
      return named(name.substring(0, name.length() - 2)).array();
    }
    SqlType type = BY_NAME.get(name);
    if (type == null) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "type \"%s\" is not supported. Use boolean, smallint, integer, bigint, numeric, real, double precision, text, date, time, timestamp, timestamptz or interval"
              .formatted(name));
    }
    return type;
  }

  /** The name in messages and results, such as {@code double precision}. */
  public String sqlName() {
    return sqlName;
  }

  /** The name in {@code pg_type}, such as {@code float8}. */
  public String catalogName() {
    return catalogName;
  }

  /** This type, nullable, as Calcite holds it. */
  public RelDataType relType() {
    return TypeFactory.relType(this);
  }

  SqlTypeName calciteName() {
    return calciteName;
  }

  public SqlType orText() {
    return this == UNKNOWN ? TEXT : this;
  }

  public boolean isInteger() {
    return this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isNumber() {
    return isInteger() || this == NUMERIC || this == REAL || this == DOUBLE;
  }

  /** Whether a value is an object of the system catalog, which reads as its name or its number. */
  public boolean namesObject() {
    return compareTo(REGCLASS) >= 0 && compareTo(REGROLE) <= 0;
  }

  public boolean isPointInTime() {
    return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
  }

  public boolean isArray() {
    return element != null;
  }

  public SqlType element() {
    return requireNonNull(element, sqlName);
  }

  public SqlType array() {
    SqlType array = ARRAYS.get(orText());
    if (array == null) {
      throw new TidecubeException(ErrorCode.NOT_SUPPORTED, "arrays of arrays are not supported");
    }
    return array;
  }

  /** Whether a value of this type is converted to the target without being asked. */
  public boolean widensTo(SqlType target) {
    if (isArray() && target.isArray()) {
      return element().widensTo(target.element());
    }
    boolean sameFamily =
        (isNumber() && target.isNumber()) || (isPointInTime() && target.isPointInTime());
    return this == target
        || this == UNKNOWN
        || (namesObject() && target == BIGINT)
        || (sameFamily && compareTo(target) < 0);
  }

  /** The type to which all the given ones widen, or null if there is none. */
  public static @Nullable SqlType common(List<SqlType> types) {
    SqlType common = UNKNOWN;
    for (SqlType type : types) {
      if (common.widensTo(type)) {
        common = type;
      } else if (!type.widensTo(common) && type.widensTo(BIGINT) && common.widensTo(BIGINT)) {
        common = BIGINT;
      } else if (!type.widensTo(common)) {
        return null;
      }
    }
    return common.orText();
  }

  @Override
  public String toString() {
    return sqlName;
  }
}
