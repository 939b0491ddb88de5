package io.tidecube.compactor.merge;

import io.tidecube.column.Batch;
import io.tidecube.column.Selection;
import io.tidecube.cuboid.CuboidRows;
import io.tidecube.cuboid.Rollup;
import io.tidecube.parquet.ParquetWriter;
import io.tidecube.segment.RowGroup;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Rolls parts up into one cuboid, sweeping through their row groups in order of time.
 *
 * <p>Only one row group is decoded at a time. Rows are written once no later row group can add to
 * them. If memory runs short before that, they are written anyway and their keys recur later in the
 * file, which costs some space and changes no answer.
 */
final class PartMerger {
  private static final int MIN_ROWS_TO_COPY = ParquetWriter.MAX_ROW_GROUP_ROWS / 4;
  private static final long MIN_BYTES_TO_COPY = 1 << 20;

  /** A row group, with its part's number and how far through that part it lies. */
  private record Input(RowGroup rows, int part, double position) {}

  private final PartOutputs outputs;
  private final ZoneId zone;
  private final long memoryBytes;
  private final Progress progress;
  private Rollup rollup;

  PartMerger(PartOutputs outputs, ZoneId zone, long memoryBytes, Progress progress) {
    this.outputs = outputs;
    this.zone = zone;
    this.memoryBytes = memoryBytes;
    this.progress = progress;
    rollup = new Rollup(outputs.cuboid(), zone);
  }

  void merge(List<List<RowGroup>> parts) {
    List<Input> inputs = new ArrayList<>();
    for (int part = 0; part < parts.size(); part++) {
      List<RowGroup> groups = parts.get(part);
      for (int group = 0; group < groups.size(); group++) {
        inputs.add(new Input(groups.get(group), part, (double) group / groups.size()));
      }
    }
    // Within one time, row groups equally far through their parts hold much the same keys.
    inputs.sort(
        Comparator.<Input>comparingLong(input -> input.rows.minTime())
            .thenComparingDouble(Input::position));
    long[] reached = new long[parts.size()];
    Arrays.fill(reached, Long.MIN_VALUE);
    for (int i = 0; i < inputs.size(); i++) {
      Input input = inputs.get(i);
      RowGroup rows = input.rows;
      if (isLarge(rows) && outputs.canCopy(rows) && !overlapsAnotherPart(inputs, i, reached)) {
        outputs.copy(rows);
      } else {
        rollup.merge(rows.open(), Selection.all(rows.size()));
      }
      reached[input.part] = Math.max(reached[input.part], rows.maxTime());
      if (i + 1 < inputs.size()) {
        writeWhatIsDue(outputs.cuboid().level().floor(inputs.get(i + 1).rows.minTime(), zone));
      }
      progress.advance(rows.size());
    }
    outputs.write(rollup.sorted(), rollup.size(), Long.MAX_VALUE);
  }

  private static boolean isLarge(RowGroup rows) {
    return rows.size() >= MIN_ROWS_TO_COPY || rows.uncompressedBytes() >= MIN_BYTES_TO_COPY;
  }

  private static boolean overlapsAnotherPart(List<Input> inputs, int index, long[] reached) {
    Input input = inputs.get(index);
    for (int part = 0; part < reached.length; part++) {
      if (part != input.part && reached[part] >= input.rows.minTime()) {
        return true;
      }
    }
    return inputs.subList(index + 1, inputs.size()).stream()
        .takeWhile(later -> later.rows.minTime() <= input.rows.maxTime())
        .anyMatch(later -> later.part != input.part);
  }

  /** Rows that are kept back must be grouped again, so that is done only when they are few. */
  private void writeWhatIsDue(long settledBefore) {
    long retained = rollup.retainedBytes();
    boolean full = retained > memoryBytes;
    if (!full && rollup.size() < ParquetWriter.MAX_ROW_GROUP_ROWS && retained < memoryBytes / 8) {
      return;
    }
    int settled = rollup.rowsBefore(settledBefore);
    boolean keepRest = settled >= rollup.size() * (full ? 0.5 : 0.8);
    if (keepRest || full) {
      Batch rows = rollup.sorted();
      rollup = new Rollup(outputs.cuboid(), zone);
      int count = keepRest ? settled : rows.size();
      outputs.write(rows, count, settledBefore);
      rollup.merge(CuboidRows.of(outputs.cuboid(), rows), Selection.range(count, rows.size()));
    }
  }
}
