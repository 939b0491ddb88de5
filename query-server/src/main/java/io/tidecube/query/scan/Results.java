package io.tidecube.query.scan;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Codes;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.Grouper;
import it.unimi.dsi.fastutil.booleans.BooleanArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * What one thread has found an expression to be, for the inputs that it has met. The expression is
 * evaluated only for selected rows, since it may fail on others.
 */
final class Results {
  private static final int RESULT_BYTES = Long.BYTES + 1;
  private static final int FEW_ENTRIES = 256;

  private final List<ColumnType> types;
  private final long maxBytes;
  private final boolean numbered;
  private Grouper slots;
  private long[] results = LongArrays.EMPTY_ARRAY;
  private boolean[] known = BooleanArrays.EMPTY_ARRAY;

  /** Whether the inputs have turned out too many to remember from one row group to the next. */
  private boolean overflowed;

  /**
   * Takes the types of at least one input.
   *
   * @param numbers if the only input is a number from 0 up to this, and otherwise 0
   */
  Results(List<ColumnType> types, int numbers, long maxBytes) {
    this.types = types;
    this.maxBytes = maxBytes;
    slots = new Grouper(types);
    numbered = numbers > 0 && numbers <= maxBytes / RESULT_BYTES;
    reserve(numbered ? numbers : 0);
  }

  /**
   * The result for each selected row. Unused entries of its dictionary may be 0.
   *
   * @param evaluate gives that of a row
   */
  CodedColumn of(List<CodedColumn> inputs, Selection rows, IntToLongFunction evaluate) {
    CodedColumn first = inputs.get(0);
    CodedColumn column =
        (inputs.size() == 1
                && first.dictionary().size() <= Math.max(FEW_ENTRIES, rows.count() * 2L))
            ? byEntry(first, rows, evaluate)
            : byRow(inputs, rows, evaluate);
    overflowed |=
        !numbered && slots.retainedBytes() + (long) slots.groupCount() * RESULT_BYTES > maxBytes;
    if (overflowed) {
      slots = new Grouper(types);
      results = LongArrays.EMPTY_ARRAY;
      known = BooleanArrays.EMPTY_ARRAY;
    }
    return column;
  }

  /** Keeps the input's codes, and looks at rows only to see which new entries are in use. */
  private CodedColumn byEntry(CodedColumn input, Selection rows, IntToLongFunction evaluate) {
    Selection entries = Selection.all(input.dictionary().size());
    int[] slotOf;
    if (overflowed) {
      slotOf = entries.rows();
      reserve(entries.count());
    } else {
      slotOf = slotsOf(List.of(input.dictionary()), entries);
    }
    boolean[] wanted = new boolean[entries.count()];
    Codes codes = input.codeOfRow();
    for (int left = markUnknown(slotOf, wanted), position = 0; left > 0; left--) {
      position = codes.next(wanted, rows, position);
      if (position == rows.count()) {
        break;
      }
      int entry = codes.at(rows.row(position));
      wanted[entry] = false;
      resolve(slotOf[entry], rows.row(position), evaluate);
    }
    return input.withDictionary(
        new LongColumn(new Selection(slotOf, entries.count()).gather(results)));
  }

  private int markUnknown(int[] slotOf, boolean[] unknown) {
    int count = 0;
    for (int entry = 0; entry < unknown.length; entry++) {
      unknown[entry] = !known[slotOf[entry]];
      count += unknown[entry] ? 1 : 0;
    }
    return count;
  }

  private CodedColumn byRow(List<CodedColumn> inputs, Selection rows, IntToLongFunction evaluate) {
    int[] slotOf = slotsOf(List.copyOf(inputs), rows);
    for (int i = 0; i < rows.count(); i++) {
      resolve(slotOf[i], rows.row(i), evaluate);
    }
    int size = inputs.get(0).size();
    return (!numbered && slots.groupCount() <= rows.count())
        ? new CodedColumn(
            size, rows.scatter(slotOf, size), new LongColumn(slots.groupCount(), results, null))
        : new CodedColumn(
            size,
            rows.scatter(Selection.all(rows.count()).rows(), size),
            new LongColumn(new Selection(slotOf, rows.count()).gather(results)));
  }

  private int[] slotsOf(List<Column> inputs, Selection rows) {
    if (!numbered) {
      int[] slotOf = slots.assign(inputs, rows);
      reserve(slots.groupCount());
      return slotOf;
    }
    long[] numbers = ((LongColumn) inputs.get(0).take(rows).plain()).values();
    int[] slotOf = new int[rows.count()];
    for (int i = 0; i < slotOf.length; i++) {
      slotOf[i] = (int) numbers[i];
    }
    return slotOf;
  }

  private void reserve(int count) {
    results = LongArrays.grow(results, count);
    known = BooleanArrays.grow(known, count);
  }

  private void resolve(int slot, int row, IntToLongFunction evaluate) {
    if (!known[slot]) {
      results[slot] = evaluate.applyAsLong(row);
      known[slot] = true;
    }
  }
}
