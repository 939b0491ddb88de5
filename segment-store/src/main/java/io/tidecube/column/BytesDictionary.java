package io.tidecube.column;

/** A {@link ValueDictionary} of values held as bytes, with no object per value. */
public final class BytesDictionary extends ValueDictionary {
  private final BytesColumn.Builder values = new BytesColumn.Builder(16);

  /** Open addressing. A slot holds 32 bits of hash above its code plus one, or 0 when free. */
  private long[] slots = new long[32];

  @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads.
  private int prefetched;

  public int codeOf(byte[] bytes, int from, int to) {
    int hash = ByteRanges.hash(bytes, from, to);
    int at = slotOf(hash, bytes, from, to);
    if (slots[at] != 0) {
      return (int) slots[at] - 1;
    }
    values.add(bytes, from, to);
    slots[at] = (long) hash << 32 | values.size();
    if (values.size() > slots.length / 8 * 5) {
      grow();
    }
    return values.size() - 1;
  }

  /** The code of a value, or -1 if it has none. */
  public int find(byte[] bytes, int from, int to) {
    return (int) slots[slotOf(ByteRanges.hash(bytes, from, to), bytes, from, to)] - 1;
  }

  /**
   * A look-up is three loads, each of which waits for the last. Making each for all the rows in
   * turn, with no branch that is hard to foresee, lets the cache misses of a large dictionary
   * overlap.
   */
  @Override
  public int[] find(PlainColumn column, Selection rows) {
    BytesColumn sought = (BytesColumn) column;
    int[] codes = hashAndPrefetch(sought, rows);
    matchHashes(codes);
    prefetchValues(codes);
    confirm(sought, rows, codes);
    return codes;
  }

  private int[] hashAndPrefetch(BytesColumn sought, Selection rows) {
    byte[] bytes = sought.data();
    int[] offsets = sought.offsets();
    int[] hashes = new int[rows.count()];
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = ByteRanges.hash(bytes, offsets[rows.row(i)], offsets[rows.row(i) + 1]);
    }
    long loaded = 0;
    for (int hash : hashes) {
      loaded += slots[hash & (slots.length - 1)] + slots[(hash + 2) & (slots.length - 1)];
    }
    prefetched = (int) loaded;
    return hashes;
  }

  /** Replaces each hash with the code of the first value that has it, or -1. */
  private void matchHashes(int[] hashes) {
    long[] table = slots;
    int mask = table.length - 1;
    for (int i = 0; i < hashes.length; i++) {
      int at = hashes[i] & mask;
      while ((int) (table[at] >>> 32) != hashes[i] && table[at] != 0) {
        at = (at + 1) & mask;
      }
      hashes[i] = (int) table[at] - 1;
    }
  }

  private void prefetchValues(int[] codes) {
    BytesColumn known = values.build();
    byte[] data = known.data();
    int loaded = 0;
    for (int code : codes) {
      int from = known.offsets()[Math.max(0, code)];
      int last = data.length - 1;
      loaded += data[Math.min(from, last)] + data[Math.min(from + ByteRanges.SHORT - 1, last)];
    }
    prefetched = loaded;
  }

  private void confirm(BytesColumn sought, Selection rows, int[] codes) {
    byte[] bytes = sought.data();
    int[] offsets = sought.offsets();
    for (int i = 0; i < codes.length; i++) {
      int from = offsets[rows.row(i)];
      int to = offsets[rows.row(i) + 1];
      if (codes[i] >= 0 && !values.holds(codes[i], bytes, from, to)) {
        codes[i] = find(bytes, from, to);
      }
    }
  }

  /** The slot that holds a value, or the free one where it belongs. */
  private int slotOf(int hash, byte[] bytes, int from, int to) {
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot = slots[at]; slot != 0; slot = slots[at]) {
      if ((int) (slot >>> 32) == hash && values.holds((int) slot - 1, bytes, from, to)) {
        break;
      }
      at = (at + 1) & mask;
    }
    return at;
  }

  private void grow() {
    long[] grown = new long[slots.length * 2];
    int mask = grown.length - 1;
    for (long slot : slots) {
      if (slot != 0) {
        int at = (int) (slot >>> 32) & mask;
        while (grown[at] != 0) {
          at = (at + 1) & mask;
        }
        grown[at] = slot;
      }
    }
    slots = grown;
  }

  @Override
  public long retainedBytes() {
    return (long) slots.length * Long.BYTES + values.build().retainedBytes();
  }

  @Override
  int codeOfValue(PlainColumn column, int row) {
    BytesColumn bytes = (BytesColumn) column;
    return codeOf(bytes.data(), bytes.offsets()[row], bytes.offsets()[row + 1]);
  }

  @Override
  ColumnBuilder builder() {
    return values;
  }
}
