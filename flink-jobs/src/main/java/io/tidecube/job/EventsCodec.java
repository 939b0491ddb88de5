package io.tidecube.job;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.LongColumn;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.jspecify.annotations.Nullable;

/** Writes batches of events for a shuffle, an array at a time. One thread uses it at a time. */
final class EventsCodec {
  private static final int LONGS = 0;
  private static final int BYTES = 1;
  private static final int CODED = 2;

  private ByteBuffer buffer = ByteBuffer.allocate(0);

  void write(Events events, DataOutputView out) throws IOException {
    out.writeInt(events.size());
    writeColumns(events.values(), out);
    writeColumns(events.ids(), out);
  }

  Events read(DataInputView in) throws IOException {
    return new Events(
        in.readInt(), readColumns(Column.class, in), readColumns(LongColumn.class, in));
  }

  private void writeColumns(Map<Integer, ? extends Column> columns, DataOutputView out)
      throws IOException {
    out.writeInt(columns.size());
    for (Map.Entry<Integer, ? extends Column> column : columns.entrySet()) {
      out.writeInt(column.getKey());
      writeColumn(column.getValue(), out);
    }
  }

  private <C extends Column> Map<Integer, C> readColumns(Class<C> kind, DataInputView in)
      throws IOException {
    Map<Integer, C> columns = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      columns.put(in.readInt(), kind.cast(readColumn(in)));
    }
    return columns;
  }

  private void writeColumn(Column column, DataOutputView out) throws IOException {
    int size = column.size();
    out.writeInt(size);
    if (column instanceof CodedColumn coded) {
      out.write(CODED);
      writeInts(coded.codes(), size, out);
      writeColumn(coded.dictionary(), out);
      return;
    }
    if (column instanceof BytesColumn bytes) {
      out.write(BYTES);
      writeInts(bytes.offsets(), size + 1, out);
      out.write(bytes.data(), 0, bytes.offsets()[size]);
    } else {
      out.write(LONGS);
      room(size * Long.BYTES).asLongBuffer().put(((LongColumn) column).values(), 0, size);
      out.write(buffer.array(), 0, size * Long.BYTES);
    }
    writeNulls(column.plain().nulls(), size, out);
  }

  private Column readColumn(DataInputView in) throws IOException {
    int size = in.readInt();
    int kind = in.readByte();
    if (kind == CODED) {
      return new CodedColumn(size, readInts(size, in), readColumn(in).plain());
    }
    if (kind == BYTES) {
      int[] offsets = readInts(size + 1, in);
      byte[] data = new byte[offsets[size]];
      in.readFully(data);
      return new BytesColumn(size, data, offsets, readNulls(size, in));
    }
    long[] values = new long[size];
    filled(size * Long.BYTES, in).asLongBuffer().get(values);
    return new LongColumn(size, values, readNulls(size, in));
  }

  private void writeInts(int[] values, int count, DataOutputView out) throws IOException {
    room(count * Integer.BYTES).asIntBuffer().put(values, 0, count);
    out.write(buffer.array(), 0, count * Integer.BYTES);
  }

  private int[] readInts(int count, DataInputView in) throws IOException {
    int[] values = new int[count];
    filled(count * Integer.BYTES, in).asIntBuffer().get(values);
    return values;
  }

  private void writeNulls(boolean @Nullable [] nulls, int size, DataOutputView out)
      throws IOException {
    out.writeBoolean(nulls != null);
    if (nulls != null) {
      byte[] marks = room(size).array();
      for (int row = 0; row < size; row++) {
        marks[row] = (byte) (nulls[row] ? 1 : 0);
      }
      out.write(marks, 0, size);
    }
  }

  private boolean @Nullable [] readNulls(int size, DataInputView in) throws IOException {
    if (!in.readBoolean()) {
      return null;
    }
    byte[] marks = filled(size, in).array();
    boolean[] nulls = new boolean[size];
    for (int row = 0; row < size; row++) {
      nulls[row] = marks[row] != 0;
    }
    return nulls;
  }

  private ByteBuffer filled(int bytes, DataInputView in) throws IOException {
    in.readFully(room(bytes).array(), 0, bytes);
    return buffer;
  }

  private ByteBuffer room(int bytes) {
    if (buffer.capacity() < bytes) {
      buffer = ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
    return buffer;
  }
}
