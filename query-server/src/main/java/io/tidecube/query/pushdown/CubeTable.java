package io.tidecube.query.pushdown;

import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import java.util.List;

/** A cube as SQL sees it: the table of its accepted events. */
public record CubeTable(Cube cube) implements SqlTable {

  @Override
  public String schema() {
    return DEFAULT_SCHEMA;
  }

  @Override
  public String name() {
    return cube.name();
  }

  @Override
  public ColumnType declaredType(int column) {
    return cube.visibleFields().get(column).type();
  }

  @Override
  public List<SqlColumn> columns() {
    return cube.visibleFields().stream()
        .map(field -> new SqlColumn(field.name(), field.type()))
        .toList();
  }
}
