package io.tidecube.lookup;

import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.BytesDictionary;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;

/** Several values as one byte string, which is equal to another only if they are. Reusable. */
public final class RowKey {
  private final ByteWriter bytes = new ByteWriter(64);

  public void clear() {
    bytes.truncate(0);
  }

  public void addNull() {
    bytes.writeVarint(0);
  }

  public void add(long value) {
    bytes.writeVarint(1);
    bytes.writeSigned(value);
  }

  public void add(byte[] value, int from, int to) {
    bytes.writeVarint(to - from + 2L);
    bytes.write(value, from, to);
  }

  public void add(PlainColumn column, int row) {
    if (column.isNull(row)) {
      addNull();
    } else if (column instanceof BytesColumn texts) {
      add(texts.data(), texts.offsets()[row], texts.offsets()[row + 1]);
    } else {
      add(((LongColumn) column).values()[row]);
    }
  }

  /** Its code in a dictionary, which gains it if it is new. */
  public int enter(BytesDictionary dictionary) {
    return dictionary.codeOf(bytes.array(), 0, bytes.size());
  }

  int findIn(BytesDictionary dictionary) {
    return dictionary.find(bytes.array(), 0, bytes.size());
  }
}
