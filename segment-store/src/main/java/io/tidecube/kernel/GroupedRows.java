package io.tidecube.kernel;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Selection;
import java.util.List;

/** Rows of a batch with the group of each: row {@code rows.row(i)} is in {@code groups[i]}. */
public final class GroupedRows {
  private final Selection rows;
  private final int[] groups;
  private final int groupCount;

  public GroupedRows(Selection rows, int[] groups, int groupCount) {
    this.rows = rows;
    this.groups = groups;
    this.groupCount = groupCount;
  }

  public static GroupedRows assign(Grouper grouper, List<Column> keys, Selection rows) {
    int[] groups = grouper.assign(keys, rows);
    return new GroupedRows(rows, groups, grouper.groupCount());
  }

  public Selection selection() {
    return rows;
  }

  public int count() {
    return rows.count();
  }

  public int row(int index) {
    return rows.row(index);
  }

  public int group(int index) {
    return groups[index];
  }

  /** The group at each index. The array may be longer, and must not be changed. */
  public int[] groups() {
    return groups;
  }

  /** The same groups, for the dictionary entries that a column has in these rows. */
  public GroupedRows entriesOf(CodedColumn column) {
    return new GroupedRows(
        new Selection(column.codeOfRow().at(rows), rows.count()), groups, groupCount);
  }

  /** One more than the highest group id so far. */
  public int groupCount() {
    return groupCount;
  }

  /** The rows at the given positions of this list. */
  public GroupedRows narrow(Selection positions) {
    if (positions.isAll() && positions.count() == count()) {
      return this;
    }
    return new GroupedRows(
        new Selection(positions.gather(rows.rows()), positions.count()),
        positions.gather(groups),
        groupCount);
  }
}
