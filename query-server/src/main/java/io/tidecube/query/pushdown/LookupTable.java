package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Lookup;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import java.util.List;

/** A lookup as SQL sees it: the table of its current rows. */
public record LookupTable(Lookup lookup) implements SqlTable {
  @Override
  public String schema() {
    return DEFAULT_SCHEMA;
  }

  @Override
  public String name() {
    return lookup.name();
  }

  @Override
  public List<SqlColumn> columns() {
    return lookup.columns().stream()
        .map(field -> new SqlColumn(field.name(), field.type()))
        .toList();
  }

  @Override
  public ColumnType declaredType(int column) {
    return lookup.columns().get(column).type();
  }
}
