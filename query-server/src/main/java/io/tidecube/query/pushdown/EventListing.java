package io.tidecube.query.pushdown;

import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.measure.Measure;
import io.tidecube.query.scan.Leading;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.value.ValueOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/** Lists a relation's rows one for each event, which the cube knows as keys with a count. */
final class EventListing {
  private final CubeRelation relation;
  private final CubeAccess access;
  private final RelationScanner scanner;
  private List<Object[]> rows = new ArrayList<>();

  /** Under a limit, the last of the leading rows so far, once there are enough. */
  private Object @Nullable [] toBeat;

  EventListing(CubeRelation relation, CubeAccess access, Interpreter interpreter) {
    this.relation = relation;
    this.access = access;
    scanner = new RelationScanner(relation, access, interpreter);
  }

  List<Object[]> all() {
    list(Long.MAX_VALUE, row -> true, () -> true);
    return rows;
  }

  /** Every distinct row, without its repeats. */
  List<Object[]> eachOnce() {
    Set<List<?>> seen = new HashSet<>();
    list(1, row -> seen.add(ValueOrder.rowKey(row)), () -> true);
    return rows;
  }

  List<Object[]> first(Limited limit) {
    Limited leading = new Limited(limit.order(), 0, limit.end());
    Comparator<Object[]> order = ValueOrder.rows(limit.order());
    RelFieldCollation first = limit.order().isEmpty() ? null : limit.order().get(0);
    if (first != null
        && relation.columns().get(first.getFieldIndex()) instanceof RexInputRef input
        && input.getIndex() < relation.fields().size()) {
      scanner.keepOnly(new Leading(relation.fields().get(input.getIndex()), limit.first()));
    }

    list(
        limit.end(),
        row -> {
          if (rows.size() >= 2L * limit.end()) {
            rows = new ArrayList<>(leading.apply(rows, same -> same));
            toBeat = rows.get(limit.end() - 1);
          }
          return toBeat == null || order.compare(row, toBeat) < 0;
        },
        () -> !limit.order().isEmpty() || rows.size() < limit.end());
    return limit.apply(rows, same -> same);
  }

  private void list(long maxCopies, Predicate<Object[]> wanted, BooleanSupplier needsMore) {
    List<RelationScanner.Tally> count =
        maxCopies == 1 ? List.of() : List.of(new RelationScanner.Tally(Measure.COUNT_ALL, null));
    // A constant key keeps a relation of no events from being one empty group.
    scanner.scanInSteps(
        CubeRelation.concat(relation.columns(), List.of(Calls.integer(0))),
        count,
        groups -> {
          for (int group = 0; group < groups.size() && needsMore.getAsBoolean(); group++) {
            if (group % 1024 == 0) {
              access.checkCancelled().run();
            }
            Object[] row = groups.keys(group, 0, relation.columns().size());
            if (wanted.test(row)) {
              add(
                  row,
                  count.isEmpty()
                      ? 1
                      : Math.min(maxCopies, (Long) requireNonNull(groups.result(group, 0))));
            }
          }
          return needsMore.getAsBoolean();
        });
  }

  private void add(Object[] row, long copies) {
    if (rows.size() + copies > access.maxRows()) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query lists more than "
              + access.maxRows()
              + " events of cube "
              + relation.cube().name()
              + ". Use GROUP BY, DISTINCT or LIMIT, or narrow the filter.");
    }
    for (long copy = 0; copy < copies; copy++) {
      rows.add(row);
    }
  }
}
