package io.tidecube.measure;

import io.tidecube.column.Column;
import io.tidecube.column.Selection;
import io.tidecube.kernel.GroupedRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one measure for many groups. Adding events whole, or split and merged in any order,
 * finishes the same. A group that no row was given to is empty, but must lie below the {@link
 * GroupedRows#groupCount()} of some call.
 */
public interface Accumulator {
  /** Adds events, given as one column for each of {@link Measure#inputs()}. */
  void add(List<Column> inputs, GroupedRows rows);

  /** Adds states that {@link #write} gave. */
  void merge(List<Column> state, GroupedRows rows);

  /** Adds all groups of another accumulator of this measure, which must not be used again. */
  default void mergeFrom(Accumulator other, GroupedRows groups) {
    merge(other.write(Selection.all(groups.count())), groups);
  }

  /** The states of some groups, as one column for each of {@link Measure#state()}. */
  List<Column> write(Selection groups);

  /** A group's result, of the class that its {@link Measure.Kind} names. */
  @Nullable Object finish(int group);

  /** Empties every group. Arrays are kept for the next ones, and what was written stays valid. */
  void clear();

  long retainedBytes();
}
