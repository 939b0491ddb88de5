package io.tidecube.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.charset.Charset;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeMappingRule;
import org.jspecify.annotations.Nullable;

/** Calcite's view of {@link SqlType}: Unicode text, and PostgreSQL's rule for a common type. */
public final class TypeFactory extends SqlTypeFactoryImpl {
  /** Thread-safe. */
  public static final TypeFactory INSTANCE = new TypeFactory();

  private static final Map<SqlType, RelDataType> TYPES = new EnumMap<>(SqlType.class);

  static {
    for (SqlType type : SqlType.values()) {
      TYPES.put(type, INSTANCE.createTypeWithNullability(INSTANCE.create(type), true));
    }
  }

  private TypeFactory() {
    super(RelDataTypeSystem.DEFAULT);
  }

  static RelDataType relType(SqlType type) {
    return requireNonNull(TYPES.get(type));
  }

  private RelDataType create(SqlType type) {
    if (type.isArray()) {
      return createArrayType(relType(type.element()), -1);
    }
    return type == SqlType.INTERVAL
        ? createSqlIntervalType(
            new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO))
        : createSqlType(type.calciteName());
  }

  @Override
  public Charset getDefaultCharset() {
    return UTF_8;
  }

  @Override
  public @Nullable RelDataType leastRestrictive(
      List<RelDataType> types, SqlTypeMappingRule mappingRule) {
    if (types.get(0).isStruct()) {
      return leastRestrictiveStructuredType(types);
    }
    SqlType common = SqlType.common(types.stream().map(SqlType::ofOperand).toList());
    return common == null ? null : common.relType();
  }
}
