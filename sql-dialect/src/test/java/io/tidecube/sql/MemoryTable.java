package io.tidecube.sql;

import io.tidecube.sql.run.Interpreter;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/** A table of plain rows in the default schema. */
public record MemoryTable(String name, List<SqlColumn> columns, List<Object[]> rows)
    implements SqlTable {
  /** The columns are written as in {@code "k text, v bigint"}. */
  public static MemoryTable of(String name, String columns, List<Object[]> rows) {
    return new MemoryTable(
        name,
        Stream.of(columns.split(", "))
            .map(column -> column.split(" ", 2))
            .map(parts -> new SqlColumn(parts[0], SqlType.named(parts[1])))
            .toList(),
        rows);
  }

  /** Answers the scans of such tables, and nothing else. */
  public static List<Object[]> scan(RelNode node, Interpreter interpreter) {
    return node instanceof TableScan scan ? ((MemoryTable) SqlTable.of(scan)).rows : null;
  }

  @Override
  public String schema() {
    return DEFAULT_SCHEMA;
  }
}
