package io.tidecube.query.pushdown;

import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Lookups;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.lookup.LookupRows;
import io.tidecube.lookup.RowKey;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Scans;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The lookups that one execution names, as of its snapshot. */
public record PinnedLookups(List<LookupSnapshot> snapshots, Lookups store) {

  /** Null unless the node is a whole lookup. */
  @Nullable LookupSnapshot scannedBy(RelNode node) {
    return node instanceof TableScan scan && SqlTable.of(scan) instanceof LookupTable table
        ? Lookups.existing(snapshots, table.name())
        : null;
  }

  /** The rows of a whole lookup, each boxed when it is asked for. Null for any other node. */
  @Nullable List<Object[]> rowsOf(RelNode node) {
    LookupSnapshot lookup = scannedBy(node);
    return lookup == null ? null : new Boxed(store.rows(lookup));
  }

  /** Null unless the node is a whole lookup, and the expressions include all of its key. */
  Scans.@Nullable Index indexOf(RelNode node, List<RexNode> keys) {
    LookupSnapshot lookup = scannedBy(node);
    if (lookup == null) {
      return null;
    }
    List<Field> key = lookup.lookup().key();
    List<Integer> named = keys.stream().map(PinnedLookups::inputNamedBy).toList();
    int[] positions = key.stream().mapToInt(field -> named.indexOf(field.id())).toArray();
    if (IntStream.of(positions).anyMatch(position -> position < 0)) {
      return null;
    }
    LookupRows rows = store.rows(lookup);
    return values -> {
      RowKey sought = new RowKey();
      for (int i = 0; i < positions.length; i++) {
        Object value = values[positions[i]];
        ColumnType type = key.get(i).type();
        if (value == null) {
          return -1;
        }
        try {
          sought.add(Column.of(type, List.of(value)), 0);
        } catch (ArithmeticException beyondTheType) {
          return -1;
        }
      }
      return rows.find(sought);
    };
  }

  /** The input that an expression names, at most widened to a larger integer, or else -1. */
  static int inputNamedBy(RexNode expression) {
    if (expression instanceof RexCall call
        && call.isA(SqlKind.CAST)
        && Calls.typeOf(call) == SqlType.BIGINT
        && Calls.typeOf(call.getOperands().get(0)).isInteger()) {
      return inputNamedBy(call.getOperands().get(0));
    }
    return expression instanceof RexInputRef input ? input.getIndex() : -1;
  }

  private static final class Boxed extends AbstractList<Object[]> implements RandomAccess {
    private final LookupRows rows;

    Boxed(LookupRows rows) {
      this.rows = rows;
    }

    @Override
    public Object[] get(int row) {
      return Arrays.stream(rows.box(row)).toArray();
    }

    @Override
    public int size() {
      return rows.size();
    }
  }
}
