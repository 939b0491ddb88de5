package io.tidecube.query.scan;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.routing.Read;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one row group, each with the rows joined to it, and which of them a scan still holds.
 * Columns are as long as the frame, so a filter copies none. A frame has the row group's own rows
 * until a join repeats some.
 */
final class Frame {
  /** A key's codes are rewritten when that leaves so many times fewer. */
  private static final int MIN_ENTRIES_PER_VALUE = 4;

  private final Scan scan;
  private final Evaluator evaluator;
  private final CuboidRows rows;
  private final Read read;
  private Selection selection;

  /** The stored row of each row, once a join has repeated some. */
  private @Nullable Selection stored;

  /** The fields that expressions have read so far. */
  private final @Nullable CodedColumn[] fields;

  /** For each attachment joined so far, the number of its row. */
  private final List<CodedColumn> joined = new ArrayList<>();

  Frame(Scan scan, Evaluator evaluator, CuboidRows rows, Read read) {
    this.scan = scan;
    this.evaluator = evaluator;
    this.rows = rows;
    this.read = read;
    selection = read.select(rows);
    fields = new CodedColumn[scan.fields().size()];
  }

  int size() {
    return stored == null ? rows.size() : stored.count();
  }

  Selection selection() {
    return selection;
  }

  /** The row of the row group for each selected row. */
  Selection storedRows() {
    return stored == null
        ? selection
        : new Selection(selection.gather(stored.rows()), selection.count());
  }

  private CodedColumn column(Field field) {
    return spread(CodedColumn.of(field.id() == Field.TIME_ID ? rows.time() : rows.key(field)));
  }

  private CodedColumn spread(CodedColumn column) {
    return stored == null ? column : column.take(stored);
  }

  /** A field as expressions see it, or for any column of an attachment the number of its row. */
  CodedColumn input(int input) {
    if (!scan.isField(input)) {
      return joined.get(scan.attachmentOf(input));
    }
    CodedColumn column = fields[input];
    if (column == null) {
      Field field = scan.fields().get(input);
      column = field.id() == Field.TIME_ID ? spread(read.times(rows)) : column(field);
      fields[input] = column;
    }
    return column;
  }

  void filter(List<Computed> conditions) {
    for (Computed condition : conditions) {
      if (selection.count() > 0) {
        selection = where(condition, selection);
      }
    }
  }

  /** The positions in the selection at which a condition is true. */
  Selection positionsWhere(Computed condition) {
    return where(condition, Selection.all(selection.count()));
  }

  private Selection where(Computed condition, Selection labels) {
    Among among = condition.among();
    if (among == null) {
      return atLeast(1, evaluator.test(condition, this), labels);
    }
    CodedColumn column = column(among.field());
    return passing(column, among.passes(column.dictionary()), labels);
  }

  private Selection atLeast(long least, CodedColumn column, Selection labels) {
    long[] values = ((LongColumn) column.dictionary()).values();
    byte[] passes = new byte[column.dictionary().size()];
    for (int entry = 0; entry < passes.length; entry++) {
      passes[entry] = (byte) ((least - 1 - values[entry]) >>> 63);
    }
    return passing(column, passes, labels);
  }

  private Selection passing(CodedColumn column, byte[] passes, Selection labels) {
    boolean alike = Arrays.equals(passes, 1, passes.length, passes, 0, passes.length - 1);
    if (alike) {
      return passes[0] == 1 ? labels : Selection.all(0);
    }
    return column.codeOfRow().passing(passes, selection, labels.rows());
  }

  void keep(Leading leading) {
    if (selection.count() > leading.first().count()) {
      Selection positions = leading.first().among(column(leading.field()), selection);
      selection = new Selection(positions.gather(selection.rows()), positions.count());
    }
  }

  /** Joins the next attachment. Takes a frame with some row selected. */
  void join(long maxRows) {
    CodedColumn matches = evaluator.matches(joined.size(), this);
    long[] found = ((LongColumn) matches.dictionary()).values();
    long[] numbers = new long[matches.dictionary().size()];
    for (int entry = 0; entry < numbers.length; entry++) {
      if (found[entry] < Evaluator.NO_MATCH) {
        repeat(matches, maxRows);
        return;
      }
      numbers[entry] = Math.max(0, found[entry]);
    }
    selection = atLeast(0, matches, selection);
    joined.add(matches.withDictionary(new LongColumn(numbers)));
  }

  /** Repeats each selected row once for each row that it is joined to. */
  private void repeat(CodedColumn matches, long maxRows) {
    long[] found = ((LongColumn) matches.dictionary()).values();
    int[][] lists = new int[matches.dictionary().size()][];
    Arrays.setAll(lists, entry -> evaluator.rowsOf(found[entry]));
    int[] entries = matches.codeOfRow().at(selection);
    long count = 0;
    for (int i = 0; i < selection.count(); i++) {
      count += lists[entries[i]].length;
    }
    if (count > maxRows) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "The join matches too many rows to each row of the cube. Join on a key, or aggregate the cube in a subquery first.");
    }
    int[] repeated = new int[(int) count];
    long[] attached = new long[repeated.length];
    for (int i = 0, next = 0; i < selection.count(); i++) {
      for (int number : lists[entries[i]]) {
        repeated[next] = selection.row(i);
        attached[next++] = number;
      }
    }
    selection = new Selection(repeated, repeated.length);
    joined.replaceAll(column -> column.take(selection));
    joined.add(CodedColumn.of(new LongColumn(attached)));
    stored = storedRows();
    selection = Selection.all(repeated.length);
    Arrays.fill(fields, null);
  }

  /** A field's values, or the {@link ValueCodes} of a computed key. */
  CodedColumn key(int key) {
    Field plain = scan.keys().get(key).plain();
    return plain == null ? withFewEntries(evaluator.key(key, this)) : column(plain);
  }

  /** Many inputs often give one value, and keys of few entries combine without a hash. */
  private CodedColumn withFewEntries(CodedColumn column) {
    long[] values = ((LongColumn) column.dictionary()).values();
    int entries = column.dictionary().size();
    long least = values[0];
    long greatest = values[0];
    for (int entry = 1; entry < entries; entry++) {
      least = Math.min(least, values[entry]);
      greatest = Math.max(greatest, values[entry]);
    }
    if (least == greatest) {
      return CodedColumn.constant(size(), new LongColumn(1, values, null));
    }
    if (scan.keys().size() == 1 || greatest - least >= entries / MIN_ENTRIES_PER_VALUE) {
      return column;
    }
    int[] table = new int[entries];
    for (int entry = 0; entry < entries; entry++) {
      table[entry] = (int) (values[entry] - least);
    }
    int[] codes = new Selection(column.codeOfRow().at(selection), selection.count()).gather(table);
    return new CodedColumn(
        size(),
        selection.scatter(codes, size()),
        new LongColumn(LongStream.rangeClosed(least, greatest).toArray()));
  }
}
