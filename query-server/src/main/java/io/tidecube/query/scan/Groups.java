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

  private final Scan scan;
  private final List<ValueCodes> computedKeys;
  private final long maxBytes;
  private final int threads;
  private final Grouper grouper;
  private final List<Accumulator> accumulators;
  private final Map<Cuboid, Long> rowsRead = new HashMap<>();
  private List<CodedColumn> keys = List.of();

  /** So many threads share {@code maxBytes}, until one absorbs the others. */
  Groups(Scan scan, List<ValueCodes> computedKeys, long maxBytes, int threads) {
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
    Selection inRange = read.select(rows);
    rowsRead.merge(rows.cuboid(), (long) inRange.count(), Long::sum);
    Frame frame = new Frame(scan, rows, read, inRange, List.of()).filter(scan.filters());
    for (Attachment attachment : scan.attachments()) {
      frame = frame.join(attachment, maxBytes / threads / JOINED_POSITION_BYTES);
    }
    frame = frame.filter(scan.joinedFilters());
    if (scan.leading() != null && frame.selection().count() > scan.leading().rows()) {
      frame = frame.keep(scan.leading());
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
                    new CodedColumn(
                        partial.size(),
                        CodedColumn.of(columns.get(key)).codes(),
                        new LongColumn(
                            values.stream().mapToLong(computedKeys.get(key)::codeOf).toArray()))));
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

  Groups emptyCopy() {
    return new Groups(scan, computedKeys, maxBytes, threads);
  }

  private void checkMemory() {
    checkMemory(maxBytes / threads);
  }

  private void checkMemory(long share) {
    if (grouper.retainedBytes() + accumulators.stream().mapToLong(Accumulator::retainedBytes).sum()
        > share) {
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
      Computed computed = scan.keys().get(key);
      columns.add(
          computed.plain() == null
              ? frame.evaluate(computed, computedKeys.get(key)::codeOf)
              : frame.column(computed.plain()));
    }
    int[] groups = grouper.assign(columns, Selection.all(frame.selection().count()));
    return new GroupedRows(frame.selection(), groups, grouper.groupCount());
  }

  private void tally(CuboidRows rows, Frame frame, GroupedRows all) {
    IdentityHashMap<Computed, GroupedRows> filtered = new IdentityHashMap<>();
    for (int i = 0; i < accumulators.size(); i++) {
      Scan.Tally tally = scan.tallies().get(i);
      GroupedRows some =
          tally.filter() == null
              ? all
              : filtered.computeIfAbsent(tally.filter(), filter -> all.narrow(frame.where(filter)));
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
    Field plain = scan.keys().get(key).plain();
    return plain == null
        ? computedKeys
            .get(key)
            .valueOf(((LongColumn) column.dictionary()).values()[column.codes()[group]])
        : column.box(plain.type(), group);
  }

  /** See {@link Accumulator#finish}. */
  public @Nullable Object result(int group, int tally) {
    return accumulators.get(tally).finish(group);
  }

  public Map<Cuboid, Long> rowsRead() {
    return rowsRead;
  }
}
