package io.tidecube.sql;

import java.util.List;
import org.apache.calcite.rel.core.TableScan;

/** A table that queries can name. Whoever runs a plan supplies its rows. */
public interface SqlTable {
  String DEFAULT_SCHEMA = "public";

  String schema();

  String name();

  List<SqlColumn> columns();

  /** The table that a plan's scan reads. The scan's columns are the table's, in order. */
  static SqlTable of(TableScan scan) {
    return scan.getTable().unwrapOrThrow(SqlTable.class);
  }
}
