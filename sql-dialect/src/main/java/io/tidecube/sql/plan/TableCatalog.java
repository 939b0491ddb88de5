package io.tidecube.sql.plan;

import io.tidecube.sql.SqlTable;
import io.tidecube.sql.TypeFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.jspecify.annotations.Nullable;

/** The tables as Calcite looks them up: in any letter case, in public and then pg_catalog. */
final class TableCatalog extends CalciteCatalogReader {
  TableCatalog(List<SqlTable> tables) {
    super(
        root(tables),
        SqlNameMatchers.withCaseSensitive(false),
        List.of(List.of(SqlTable.DEFAULT_SCHEMA), List.of("pg_catalog"), List.of()),
        TypeFactory.INSTANCE,
        CalciteConnectionConfig.DEFAULT);
  }

  private static CalciteSchema root(List<SqlTable> tables) {
    CalciteSchema root = CalciteSchema.createRootSchema(false, false);
    Map<String, CalciteSchema> schemas = new HashMap<>();
    for (SqlTable table : tables) {
      schemas
          .computeIfAbsent(table.schema(), name -> root.add(name, new AbstractSchema()))
          .add(table.name(), new Entry(table));
    }
    return root;
  }

  private static final class Entry extends AbstractTable {
    private final SqlTable table;
    private final RelDataType rowType;

    Entry(SqlTable table) {
      this.table = table;
      RelDataTypeFactory.Builder columns = TypeFactory.INSTANCE.builder();
      table.columns().forEach(column -> columns.add(column.name(), column.type().relType()));
      this.rowType = columns.build();
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory typeFactory) {
      return rowType;
    }

    @Override
    public <C> @Nullable C unwrap(Class<C> type) {
      return type.isInstance(table) ? type.cast(table) : super.unwrap(type);
    }
  }
}
