package io.tidecube.sql;

import io.tidecube.column.ColumnType;

/** A column of a table or of a result. */
public record SqlColumn(String name, SqlType type) {
  public SqlColumn(String name, ColumnType type) {
    this(name, SqlType.of(type));
  }
}
