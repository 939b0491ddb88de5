package io.tidecube.query.scan;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Evaluates a scan's expressions for one thread, once for each combination of their inputs. */
final class Evaluator {
  /** What {@link #matches} gives for no row. */
  static final int NO_MATCH = -1;

  private static final long MAX_BYTES_PER_EXPRESSION = 4 << 20;
  private static final int EVALUATIONS_PER_CHECK = 256;

  private final Scan scan;
  private final List<ValueCodes> computedKeys;
  private final long bytesPerExpression;
  private final IdentityHashMap<Computed, Results> conditions = new IdentityHashMap<>();
  private final Map<Integer, Results> keys = new HashMap<>();
  private final Map<Integer, Results> joins = new HashMap<>();
  private final List<int[]> matchLists = new ArrayList<>();
  private long matchListBytes;
  private int evaluations;

  /** Remembers results within about {@code maxBytes}. */
  Evaluator(Scan scan, List<ValueCodes> computedKeys, long maxBytes) {
    this.scan = scan;
    this.computedKeys = computedKeys;
    bytesPerExpression = Math.min(MAX_BYTES_PER_EXPRESSION, maxBytes / (scan.expressions() + 1));
  }

  /** 1 where a condition is true, and 0 elsewhere. */
  CodedColumn test(Computed condition, Frame frame) {
    return evaluate(
        conditions.computeIfAbsent(condition, this::newResults),
        condition,
        frame,
        value -> value != null && (Boolean) value ? 1 : 0);
  }

  /** The {@link ValueCodes} of a key. */
  CodedColumn key(int key, Frame frame) {
    Computed computed = scan.keys().get(key);
    return evaluate(
        keys.computeIfAbsent(key, unused -> newResults(computed)),
        computed,
        frame,
        computedKeys.get(key)::codeOf);
  }

  /**
   * The only row of an attachment that matches, or {@link #NO_MATCH}, or for several a lesser
   * number, which {@link #rowsOf} understands until the next call.
   */
  CodedColumn matches(int attachment, Frame frame) {
    if (matchListBytes > bytesPerExpression) {
      joins.clear();
      matchLists.clear();
      matchListBytes = 0;
    }
    Computed computed = scan.attachments().get(attachment).matches();
    return evaluate(
        joins.computeIfAbsent(attachment, unused -> newResults(computed)),
        computed,
        frame,
        found -> encodeMatches((int[]) requireNonNull(found)));
  }

  private long encodeMatches(int[] rows) {
    if (rows.length <= 1) {
      return rows.length == 0 ? NO_MATCH : rows[0];
    }
    matchLists.add(rows);
    matchListBytes += (rows.length + 6L) * Integer.BYTES;
    return (long) NO_MATCH - matchLists.size();
  }

  int[] rowsOf(long matches) {
    if (matches >= NO_MATCH) {
      return matches == NO_MATCH ? IntArrays.EMPTY_ARRAY : new int[] {(int) matches};
    }
    return matchLists.get((int) (NO_MATCH - 1 - matches));
  }

  /** An input of each source: a field, or an attachment, whose columns all follow from its row. */
  private List<Integer> sourcesOf(Computed computed) {
    List<Integer> sources = new ArrayList<>();
    for (int input : computed.inputs()) {
      int source = scan.isField(input) ? input : attachmentAt(input).offset();
      if (!sources.contains(source)) {
        sources.add(source);
      }
    }
    return sources;
  }

  private Attachment attachmentAt(int input) {
    return scan.attachments().get(scan.attachmentOf(input));
  }

  private Results newResults(Computed computed) {
    List<Integer> sources = sourcesOf(computed);
    List<ColumnType> types = new ArrayList<>();
    for (int source : sources) {
      types.add(scan.isField(source) ? scan.fields().get(source).type() : ColumnType.BIGINT);
    }
    boolean attached = sources.size() == 1 && !scan.isField(sources.get(0));
    return new Results(
        types.isEmpty() ? List.of(ColumnType.BIGINT) : types,
        attached ? attachmentAt(sources.get(0)).rows().size() : 0,
        bytesPerExpression);
  }

  private CodedColumn evaluate(
      Results results, Computed computed, Frame frame, ToLongFunction<@Nullable Object> encode) {
    List<CodedColumn> sources = new ArrayList<>();
    for (int source : sourcesOf(computed)) {
      sources.add(frame.input(source));
    }
    if (sources.isEmpty()) {
      sources.add(CodedColumn.constant(frame.size(), new LongColumn(new long[1])));
    }
    @Nullable Object[] values = new Object[scan.width()];
    return results.of(
        sources,
        frame.selection(),
        row -> {
          if (++evaluations % EVALUATIONS_PER_CHECK == 0) {
            scan.checkCancelled().run();
          }
          for (int input : computed.inputs()) {
            values[input] = box(frame.input(input), input, row);
          }
          return encode.applyAsLong(computed.expression().evaluate(values));
        });
  }

  private @Nullable Object box(CodedColumn column, int input, int row) {
    if (scan.isField(input)) {
      return column.box(scan.fields().get(input).type(), row);
    }
    Attachment attachment = attachmentAt(input);
    return attachment.rows().get((int) column.longAt(row))[input - attachment.offset()];
  }
}
