package io.tidecube.column;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;

/** A {@link ValueDictionary} of values held as longs. */
public final class LongDictionary extends ValueDictionary {
  private final LongColumn.Builder values = new LongColumn.Builder(16);
  private final Long2IntOpenHashMap codes = new Long2IntOpenHashMap(16, 0.5f);

  public LongDictionary() {
    codes.defaultReturnValue(-1);
  }

  public int codeOf(long value) {
    int code = codes.putIfAbsent(value, values.size());
    if (code >= 0) {
      return code;
    }
    values.add(value);
    return values.size() - 1;
  }

  @Override
  public int[] find(PlainColumn column, Selection rows) {
    long[] sought = ((LongColumn) column).values();
    int[] found = new int[rows.count()];
    for (int i = 0; i < found.length; i++) {
      found[i] = codes.get(sought[rows.row(i)]);
    }
    return found;
  }

  @Override
  public long retainedBytes() {
    return values.size() * 48L;
  }

  @Override
  int codeOfValue(PlainColumn column, int row) {
    return codeOf(((LongColumn) column).values()[row]);
  }

  @Override
  ColumnBuilder builder() {
    return values;
  }
}
