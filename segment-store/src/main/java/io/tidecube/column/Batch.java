package io.tidecube.column;

import java.util.List;

/** Columns of equal length. */
public record Batch(int size, List<Column> columns) {
  public Column column(int index) {
    return columns.get(index);
  }

  public Batch take(Selection rows) {
    return new Batch(rows.count(), columns.stream().map(column -> column.take(rows)).toList());
  }

  public Batch slice(int from, int to) {
    return from == 0 && to == size ? this : take(Selection.range(from, to));
  }
}
