package io.tidecube.column;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.util.SplittableRandom;

/** A {@link ValueDictionary} of values held as bytes, with no object per value. */
public final class BytesDictionary extends ValueDictionary {
  // Seeded per process, so that no input collides on purpose. Codes do not depend on the hash.
  private static final Hasher64 HASHER = Hashing.wyhashFinal4(new SplittableRandom().nextLong());

  private final BytesColumn.Builder values = new BytesColumn.Builder(16);

  /** Open addressing. A slot holds 32 bits of hash above its code plus one, or 0 when free. */
  private long[] slots = new long[32];

  public int codeOf(byte[] bytes, int from, int to) {
    int hash = (int) HASHER.hashBytesToLong(bytes, from, to - from);
    int mask = slots.length - 1;
    int at = hash & mask;
    for (long slot = slots[at]; slot != 0; slot = slots[at]) {
      if ((int) (slot >>> 32) == hash && values.holds((int) slot - 1, bytes, from, to)) {
        return (int) slot - 1;
      }
      at = (at + 1) & mask;
    }
    values.add(bytes, from, to);
    slots[at] = (long) hash << 32 | values.size();
    if (values.size() > slots.length / 8 * 5) {
      grow();
    }
    return values.size() - 1;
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
