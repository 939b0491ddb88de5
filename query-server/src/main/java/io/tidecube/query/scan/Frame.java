package io.tidecube.query.scan;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.LongDictionary;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.routing.Read;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one row group that a scan still holds, by position, each with the rows joined to it.
 * An expression is evaluated once for each combination of its inputs that occurs here.
 */
final class Frame {
  private static final int MIN_DIRECT_COMBINATIONS = 1 << 12;

  private final Scan scan;
  private final CuboidRows rows;
  private final Read read;
  private final Selection selection;

  /** For each attachment joined so far, its row at each position. */
  private final List<int[]> joined;

  Frame(Scan scan, CuboidRows rows, Read read, Selection selection, List<int[]> joined) {
    this.scan = scan;
    this.rows = rows;
    this.read = read;
    this.selection = selection;
    this.joined = joined;
  }

  Selection selection() {
    return selection;
  }

  /** The positions at which a condition is true. */
  Selection where(Computed condition) {
    Among among = condition.among();
    CodedColumn verdicts =
        among == null
            ? evaluate(condition, value -> value != null && (Boolean) value ? 0 : 1)
            : column(among.field());
    long[] failures =
        among == null
            ? ((LongColumn) verdicts.dictionary()).values()
            : among.failures(verdicts.dictionary());
    return passing(verdicts, failures);
  }

  Frame keep(Leading leading) {
    CodedColumn values = column(leading.field());
    return at(passing(values, leading.failures(values)), List.of());
  }

  /** Takes 0 for each of a column's entries that passes, and 1 for the others. */
  private Selection passing(CodedColumn verdicts, long[] failures) {
    long failing = 0;
    for (long failure : failures) {
      failing += failure;
    }
    if (failing == 0 || failing == failures.length) {
      return Selection.all(failing == 0 ? selection.count() : 0);
    }
    int[] codes = verdicts.codes();
    int[] positions = new int[selection.count()];
    int count = 0;
    for (int position = 0; position < positions.length; position++) {
      positions[count] = position;
      count += 1 - (int) failures[codes[position]];
    }
    return new Selection(positions, count);
  }

  Frame filter(List<Computed> conditions) {
    Frame frame = this;
    for (Computed condition : conditions) {
      if (frame.selection.count() > 0) {
        Selection passing = frame.where(condition);
        frame = passing.count() == frame.selection.count() ? frame : frame.at(passing, List.of());
      }
    }
    return frame;
  }

  /** Repeats each position once for each row that it is joined to. */
  Frame join(Attachment attachment, long maxPositions) {
    List<int[]> matches = new ArrayList<>();
    long[] lists =
        ((LongColumn)
                evaluate(
                        attachment.matches(),
                        found -> {
                          matches.add((int[]) requireNonNull(found));
                          return matches.size() - 1L;
                        })
                    .plain())
            .values();
    if (Arrays.stream(lists).map(list -> matches.get((int) list).length).sum() > maxPositions) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "The join matches too many rows to each row of the cube. Join on a key, or aggregate the cube in a subquery first.");
    }
    IntArrayList positions = new IntArrayList(lists.length);
    IntArrayList attached = new IntArrayList(lists.length);
    for (int position = 0; position < lists.length; position++) {
      for (int row : matches.get((int) lists[position])) {
        positions.add(position);
        attached.add(row);
      }
    }
    return at(new Selection(positions.elements(), positions.size()), List.of(attached.elements()));
  }

  private Frame at(Selection positions, List<int[]> more) {
    List<int[]> kept =
        Stream.concat(joined.stream().map(positions::gather), more.stream()).toList();
    return new Frame(
        scan,
        rows,
        read,
        selection.isAll()
            ? positions
            : new Selection(positions.gather(selection.rows()), positions.count()),
        kept);
  }

  /** A field's values by position. */
  CodedColumn column(Field field) {
    CodedColumn column =
        CodedColumn.of(field.id() == Field.TIME_ID ? rows.time() : rows.key(field));
    return selection.count() == rows.size() && joined.isEmpty() ? column : column.take(selection);
  }

  /** An expression's values by position, each turned into a long. */
  CodedColumn evaluate(Computed computed, ToLongFunction<@Nullable Object> encode) {
    Combinations combinations = new Combinations();
    Set<Integer> attachments = new HashSet<>();
    for (int input : computed.inputs()) {
      if (input < scan.fields().size()) {
        Field field = scan.fields().get(input);
        CodedColumn column =
            field.id() == Field.TIME_ID ? read.bucketed(column(field)) : column(field);
        combinations.add(column.codes(), column.dictionary().size());
      } else if (attachments.add(attachmentOf(input))) {
        combinations.add(
            joined.get(attachmentOf(input)),
            scan.attachments().get(attachmentOf(input)).rows().size());
      }
    }
    int[] codes = combinations.codes;
    long[] results = new long[combinations.count];
    boolean[] known = new boolean[combinations.count];
    @Nullable Object[] row = new Object[scan.width()];
    for (int position = 0, unknown = known.length;
        position < selection.count() && unknown > 0;
        position++) {
      int code = codes[position];
      if (!known[code]) {
        known[code] = true;
        if (--unknown % 256 == 255) {
          scan.checkCancelled().run();
        }
        for (int input : computed.inputs()) {
          row[input] = box(input, position);
        }
        results[code] = encode.applyAsLong(computed.expression().evaluate(row));
      }
    }
    return new CodedColumn(selection.count(), codes, new LongColumn(results));
  }

  private @Nullable Object box(int input, int position) {
    if (input >= scan.fields().size()) {
      Attachment attachment = scan.attachments().get(attachmentOf(input));
      return attachment.rows()
          .get(joined.get(attachmentOf(input))[position])[input - attachment.offset()];
    }
    Field field = scan.fields().get(input);
    int row = selection.row(position);
    return field.id() == Field.TIME_ID
        ? ColumnType.instant(Math.max(rows.timeAt(row), read.minTime()))
        : rows.key(field).box(field.type(), row);
  }

  private int attachmentOf(int input) {
    int index = scan.attachments().size() - 1;
    while (scan.attachments().get(index).offset() > input) {
      index--;
    }
    return index;
  }

  /** Numbers the combinations of several columns' codes, densely enough to index an array. */
  private final class Combinations {
    int[] codes = CodedColumn.constant(selection.count(), new LongColumn(new long[1])).codes();
    int count = 1;

    void add(int[] more, int moreCount) {
      if (count == 1 && moreCount <= Math.max(MIN_DIRECT_COMBINATIONS, 16L * selection.count())) {
        codes = more;
        count = moreCount;
        return;
      }
      boolean direct =
          (long) count * moreCount <= Math.max(MIN_DIRECT_COMBINATIONS, selection.count());
      LongDictionary seen = new LongDictionary();
      int[] combined = new int[selection.count()];
      for (int position = 0; position < combined.length; position++) {
        long both = (long) codes[position] * moreCount + more[position];
        combined[position] = direct ? (int) both : seen.codeOf(both);
      }
      codes = combined;
      count = direct ? count * moreCount : seen.size();
    }
  }
}
