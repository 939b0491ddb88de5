package io.tidecube.kernel;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Selection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The distinct combinations of some coded columns in a batch. When they are far fewer than the
 * rows, it pays to look each up once.
 *
 * @param ofRow each row's combination, as an index into {@code places}
 * @param places for each combination that occurs, one more than its position in {@code firstRows}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Combinations(int[] ofRow, int[] places, Selection firstRows) {
  private static final int MIN_ROWS = 256;
  private static final int MIN_ROWS_PER_COMBINATION = 2;

  /** Null unless every column is coded, and the rows outnumber the possible combinations. */
  static @Nullable Combinations of(List<Column> keys, Selection rows) {
    long possible = 1;
    for (Column key : keys) {
      if (!(key instanceof CodedColumn coded)) {
        return null;
      }
      possible = Math.min(Integer.MAX_VALUE, possible * coded.dictionary().size());
    }
    if (rows.count() < Math.max(MIN_ROWS, possible * MIN_ROWS_PER_COMBINATION)) {
      return null;
    }
    int[] ofRow = new int[rows.count()];
    for (Column key : keys) {
      append((CodedColumn) key, rows, ofRow);
    }
    int[] places = new int[(int) possible];
    int[] firstRows = new int[places.length];
    int count = 0;
    for (int i = 0; i < ofRow.length && count < places.length; i++) {
      if (places[ofRow[i]] == 0) {
        firstRows[count] = rows.row(i);
        places[ofRow[i]] = ++count;
      }
    }
    return new Combinations(ofRow, places, new Selection(firstRows, count));
  }

  private static void append(CodedColumn key, Selection rows, int[] ofRow) {
    if (key.dictionary().size() > 1) {
      key.codeOfRow().appendTo(ofRow, key.dictionary().size(), rows);
    }
  }

  /** Takes a number for each of the first rows, and gives each row its own. Uses this up. */
  int[] spread(int[] numbers) {
    for (int combination = 0; combination < places.length; combination++) {
      places[combination] = numbers[Math.max(0, places[combination] - 1)];
    }
    for (int i = 0; i < ofRow.length; i++) {
      ofRow[i] = places[ofRow[i]];
    }
    return ofRow;
  }
}
