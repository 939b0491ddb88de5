package io.tidecube.sql;

import io.tidecube.column.ColumnType;
import java.util.List;
import org.apache.calcite.rel.core.TableScan;
import org.jspecify.annotations.Nullable;

/** A table that queries can name. Whoever runs a plan supplies its rows. */
public interface SqlTable {
  String DEFAULT_SCHEMA = "public";

  String schema();

  String name();

  List<SqlColumn> columns();

  /** The type with which a column was declared, which has a decimal's precision and scale. */
  default @Nullable ColumnType declaredType(int column) {
    return null;
  }

  /** The table that a plan's scan reads. The scan's columns are the table's, in order. */
  static SqlTable of(TableScan scan) {
    return scan.getTable().unwrapOrThrow(SqlTable.class);
  }
}
