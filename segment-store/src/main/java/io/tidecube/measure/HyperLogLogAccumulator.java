package io.tidecube.measure;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Ints;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.kernel.GroupedRows;
import java.util.Arrays;
import java.util.List;

/**
 * An approximate distinct count: HyperLogLog (Flajolet et al., 2007) with 2^precision registers of
 * six bits, and a standard error of 1.04 / sqrt(2^precision).
 *
 * <p>A small group is a {@link GapList} of 32-bit hash tokens, and a large one a 0 and its
 * registers. The estimate always comes from the registers alone, so it depends neither on the form
 * nor on the order of merges.
 */
final class HyperLogLogAccumulator extends GrowingAccumulator<HyperLogLog> {
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  private final int precision;

  HyperLogLogAccumulator(int precision) {
    super((1 << precision) / 8);
    this.precision = precision;
  }

  @Override
  public void add(List<Column> inputs, GroupedRows rows) {
    begin(rows);
    PlainColumn values = inputs.get(0).plain();
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      if (!values.isNull(row)) {
        long hash =
            values instanceof BytesColumn bytes
                ? HASHER.hashBytesToLong(bytes.data(), bytes.offsets()[row], bytes.length(row))
                : HASHER.hashLongToLong(((LongColumn) values).values()[row]);
        put(rows.group(i), HyperLogLog.computeToken(hash));
      }
    }
  }

  @Override
  void mergeState(int group, byte[] state, int from, int to) {
    if (from < to && Ints.get(state, from) == 0) {
      fullForm(group).add(HyperLogLog.wrap(Arrays.copyOfRange(state, from + Integer.BYTES, to)));
      return;
    }
    for (int at = from, token = -1; at < to; at += Integer.BYTES) {
      token += Ints.get(state, at);
      put(group, token);
    }
  }

  @Override
  void mergeShortStates(int[] groups, int[] gaps, int count) {
    GapList.restore(groups, gaps, count);
    for (int i = 0; i < count; i++) {
      put(groups[i], gaps[i]);
    }
  }

  @Override
  HyperLogLog newFullForm() {
    return HyperLogLog.create(precision);
  }

  @Override
  void addTo(HyperLogLog full, int token) {
    full.addToken(token);
  }

  @Override
  void addAll(HyperLogLog full, HyperLogLog other) {
    full.add(other);
  }

  @Override
  long bytesOf(HyperLogLog full) {
    return full.getState().length;
  }

  @Override
  void writeList(int[] tokens, int from, int to, ByteWriter out) {
    GapList.write(tokens, from, to, out);
  }

  @Override
  void writeFull(HyperLogLog full, ByteWriter out) {
    out.writeFixed(0, Integer.BYTES);
    out.write(full.getState(), 0, full.getState().length);
  }

  @Override
  Object finishList(int[] tokens, int from, int to) {
    HyperLogLog full = newFullForm();
    for (int i = from; i < to; i++) {
      addTo(full, tokens[i]);
    }
    return finishFull(full);
  }

  @Override
  Object finishFull(HyperLogLog full) {
    return Math.round(full.getDistinctCountEstimate());
  }
}
