package io.tidecube.query.scan;

import io.tidecube.column.Field;
import io.tidecube.measure.Measure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work for the kernel.
 *
 * @param fields the first columns of the scanned row, starting with the time
 * @param filters conditions on the cube's own fields
 * @param joinedFilters conditions that hold after the attachments are joined
 * @param leading applies to the rows that pass all conditions
 * @param checkCancelled called often, from any thread, and throws to stop the scan
 */
public record Scan(
    List<Field> fields,
    List<Computed> filters,
    List<Attachment> attachments,
    List<Computed> joinedFilters,
    @Nullable Leading leading,
    List<Computed> keys,
    List<Tally> tallies,
    Runnable checkCancelled) {
  /**
   * A measure to merge, over the rows of each group that pass a filter. With an input, it is of
   * that.
   */
  public record Tally(Measure measure, @Nullable Computed filter, @Nullable Arithmetic input) {}

  boolean isField(int input) {
    return input < fields.size();
  }

  /** The attachment that has a position of the scanned row. */
  int attachmentOf(int input) {
    int index = attachments.size() - 1;
    while (attachments.get(index).offset() > input) {
      index--;
    }
    return index;
  }

  /** At least as many as it evaluates. */
  int expressions() {
    return filters.size()
        + attachments.size()
        + joinedFilters.size()
        + keys.size()
        + tallies.size();
  }

  int width() {
    return fields.size() + attachments.stream().mapToInt(Attachment::width).sum();
  }
}
