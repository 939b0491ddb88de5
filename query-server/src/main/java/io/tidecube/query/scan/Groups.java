package io.tidecube.query.scan;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.cuboid.KeyStates;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.kernel.GroupedRows;
import io.tidecube.kernel.Grouper;
import io.tidecube.measure.Accumulator;
import io.tidecube.measure.Measure;
import io.tidecube.query.routing.Read;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The groups of a scan and their measures, as one thread has gathered them. */
public final class Groups {
  private static final int JOINED_POSITION_BYTES = 32;
  private static final int GROUPS_PER_LOT = 250_000;
  private static final int MAX_SHARED_VALUES = 1 << 14;

  private final Scan scan;
  private final List<ValueCodes> computedKeys;
  private final long maxBytes;
  private final int threads;
  private final Evaluator evaluator;
  private final Grouper grouper;
  private final List<Accumulator> accumulators;
  private final Map<Cuboid, Long> rowsRead = new HashMap<>();
  private List<CodedColumn> keys = List.of();

  /** For each key, its first values once they have been boxed, so that rows share them. */
  private final List<@Nullable Object[]> boxedKeys = new ArrayList<>();

  /** So many threads share {@code maxBytes}, until one absorbs the others. */
  Groups(Scan scan, List<ValueCodes> computedKeys, long maxBytes, int threads) {
    this(
        scan,
        computedKeys,
        maxBytes,
        threads,
        new Evaluator(scan, computedKeys, maxBytes / threads / 4));
  }

  private Groups(
      Scan scan, List<ValueCodes> computedKeys, long maxBytes, int threads, Evaluator evaluator) {
    this.evaluator = evaluator;
    this.threads = threads;
    this.scan = scan;
    this.computedKeys = computedKeys;
    this.maxBytes = maxBytes;
    grouper =
        new Grouper(
            scan.keys().stream()
                .map(key -> key.plain() == null ? ColumnType.BIGINT : key.plain().type())
                .toList());
    accumulators =
        scan.tallies().stream().map(tally -> tally.measure().uncapped().newAccumulator()).toList();
    if (scan.keys().isEmpty()) {
      grouper.assign(List.of(), Selection.all(1));
    }
  }

  void add(Read read) {
    CuboidRows rows = read.rowGroup().open();
    Frame frame = new Frame(scan, evaluator, rows, read);
    rowsRead.merge(rows.cuboid(), (long) frame.selection().count(), Long::sum);
    frame.filter(scan.filters());
    for (int i = 0; i < scan.attachments().size() && frame.selection().count() > 0; i++) {
      frame.join(maxBytes / threads / JOINED_POSITION_BYTES);
    }
    frame.filter(scan.joinedFilters());
    if (scan.leading() != null) {
      frame.keep(scan.leading());
    }
    if (frame.selection().count() > 0) {
      tally(rows, frame, group(frame));
    }
    checkMemory();
  }

  void add(Partial partial) {
    List<Column> columns = new ArrayList<>(partial.keys());
    partial
        .computedValues()
        .forEach(
            (key, values) ->
                columns.set(
                    key,
                    CodedColumn.of(columns.get(key))
                        .withDictionary(
                            new LongColumn(
                                values.stream()
                                    .mapToLong(computedKeys.get(key)::codeOf)
                                    .toArray()))));
    GroupedRows groups = GroupedRows.assign(grouper, columns, Selection.all(partial.size()));
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators.get(i).merge(partial.states().get(i), groups);
    }
    checkMemory();
  }

  /** Must follow {@link #finish}. */
  Partial toPartial() {
    Map<Integer, List<@Nullable Object>> computedValues = new HashMap<>();
    for (int key = 0; key < keys.size(); key++) {
      if (scan.keys().get(key).plain() == null) {
        LongColumn codes = (LongColumn) keys.get(key).dictionary();
        computedValues.put(
            key,
            Arrays.stream(codes.values(), 0, codes.size())
                .<@Nullable Object>mapToObj(computedKeys.get(key)::valueOf)
                .toList());
      }
    }
    return new Partial(
        size(),
        List.copyOf(keys),
        computedValues,
        accumulators.stream()
            .map(accumulator -> accumulator.write(Selection.all(size())))
            .toList());
  }

  /** For the same thread. */
  Groups emptyCopy() {
    return new Groups(scan, computedKeys, maxBytes, threads, evaluator);
  }

  private void checkMemory() {
    checkMemory(maxBytes / threads);
  }

  private long retainedBytes() {
    long bytes = grouper.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes;
  }

  /** Whether a scan that can hand its groups over in lots should now do so. */
  boolean makeALot() {
    return size() >= GROUPS_PER_LOT / threads || retainedBytes() > maxBytes / threads / 4;
  }

  private void checkMemory(long share) {
    if (retainedBytes() > share) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query's groups need more than "
              + (maxBytes >> 20)
              + " MB of memory. Group by less, or narrow the time range.");
    }
  }

  private GroupedRows group(Frame frame) {
    List<Column> columns = new ArrayList<>();
    for (int key = 0; key < scan.keys().size(); key++) {
      columns.add(frame.key(key));
    }
    int[] groups = grouper.assign(columns, frame.selection());
    return new GroupedRows(frame.storedRows(), groups, grouper.groupCount());
  }

  private void tally(CuboidRows rows, Frame frame, GroupedRows all) {
    IdentityHashMap<Computed, GroupedRows> filtered = new IdentityHashMap<>();
    for (int i = 0; i < accumulators.size(); i++) {
      Scan.Tally tally = scan.tallies().get(i);
      GroupedRows some =
          tally.filter() == null
              ? all
              : filtered.computeIfAbsent(
                  tally.filter(), filter -> all.narrow(frame.positionsWhere(filter)));
      if (some.count() > 0 && tally.input() != null) {
        Column events = rows.state(Measure.COUNT_ALL).get(0);
        KeyStates.merge(
            accumulators.get(i), tally.measure(), tally.input().evaluate(rows), events, some);
      } else if (some.count() > 0) {
        rows.mergeInto(accumulators.get(i), tally.measure(), some);
      }
    }
  }

  /** Takes over what another thread has gathered. */
  void absorb(Groups other) {
    other.finish();
    GroupedRows groups =
        GroupedRows.assign(grouper, List.copyOf(other.keys), Selection.all(other.size()));
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators.get(i).mergeFrom(other.accumulators.get(i), groups);
    }
    other.rowsRead.forEach((cuboid, rows) -> rowsRead.merge(cuboid, rows, Long::sum));
    checkMemory(maxBytes);
  }

  /** Tells each accumulator of the groups for which its filter let no row through. */
  void finish() {
    GroupedRows none = new GroupedRows(Selection.all(0), new int[0], size());
    for (int i = 0; i < accumulators.size(); i++) {
      accumulators
          .get(i)
          .merge(
              scan.tallies().get(i).measure().state().stream()
                  .<Column>map(state -> Column.of(state.type(), List.of()))
                  .toList(),
              none);
    }
    keys = grouper.keys();
    boxedKeys.clear();
    for (CodedColumn key : keys) {
      boxedKeys.add(new Object[Math.min(key.dictionary().size(), MAX_SHARED_VALUES)]);
    }
  }

  /** With no keys there is always one group, as in SQL. */
  public int size() {
    return grouper.groupCount();
  }

  /** The boxed values of a range of a group's keys. */
  public @Nullable Object[] keys(int group, int from, int to) {
    @Nullable Object[] values = new Object[to - from];
    for (int key = from; key < to; key++) {
      values[key - from] = key(group, key);
    }
    return values;
  }

  private @Nullable Object key(int group, int key) {
    CodedColumn column = keys.get(key);
    @Nullable Object[] known = boxedKeys.get(key);
    int entry = column.codeOfRow().at(group);
    if (entry < known.length && known[entry] != null) {
      return known[entry];
    }
    Field plain = scan.keys().get(key).plain();
    Object value =
        plain == null
            ? computedKeys.get(key).valueOf(column.longAt(group))
            : column.box(plain.type(), group);
    if (entry < known.length) {
      known[entry] = value;
    }
    return value;
  }

  /** See {@link Accumulator#finish}. */
  public @Nullable Object result(int group, int tally) {
    return accumulators.get(tally).finish(group);
  }

  /** At least the groups that come first by a tally's count or sum. */
  public Selection first(First first, int tally) {
    Selection all = Selection.all(size());
    List<Column> state = accumulators.get(tally).write(all);
    // A sum of longs writes a constant for its carries if it has none.
    boolean inLongs =
        scan.tallies().get(tally).measure().kind() == Measure.Kind.COUNT
            || (state.size() == 2 && state.get(1) instanceof CodedColumn);
    return first.among(CodedColumn.of(inLongs ? state.get(0) : rounded(tally)), all);
  }

  /** Rounding makes some sums tie, and puts none out of order. */
  private Column rounded(int tally) {
    LongColumn.Builder sums = new LongColumn.Builder(size());
    for (int group = 0; group < size(); group++) {
      if (result(group, tally) instanceof Number sum) {
        sums.add(ColumnType.fromDouble(sum.doubleValue()));
      } else {
        sums.addNull();
      }
    }
    return sums.build();
  }

  public Map<Cuboid, Long> rowsRead() {
    return rowsRead;
  }
}
