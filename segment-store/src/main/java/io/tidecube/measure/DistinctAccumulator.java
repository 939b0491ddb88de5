package io.tidecube.measure;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.Column;
import io.tidecube.column.LongColumn;
import io.tidecube.kernel.GroupedRows;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;

/** An exact set of dictionary ids, stored as a {@link GapList} or, when large, a Roaring bitmap. */
final class DistinctAccumulator extends GrowingAccumulator<IdBits> {
  private static final int MIN_LIST_LIMIT = 512;
  private static final int MIN_IDS_FOR_BITMAP = 4096;
  private static final long BITS_FOR_FEW_GROUPS = 1 << 28;

  private int highestId;
  private int groupCount;

  DistinctAccumulator() {
    super(MIN_LIST_LIMIT);
  }

  @Override
  public void add(List<Column> inputs, GroupedRows rows) {
    begin(rows);
    LongColumn ids = (LongColumn) inputs.get(0).plain();
    for (int i = 0; i < rows.count(); i++) {
      if (!ids.isNull(rows.row(i))) {
        putId(rows.group(i), (int) ids.values()[rows.row(i)]);
      }
    }
  }

  private void putId(int group, int id) {
    notice(group, id);
    put(group, id);
  }

  /** A bit per id is fastest. A group gets that once its list is as large, or if groups are few. */
  private void notice(int group, int id) {
    if (id > highestId || group >= groupCount) {
      highestId = Math.max(highestId, id);
      groupCount = Math.max(groupCount, group + 1);
      boolean few = (long) groupCount * highestId <= BITS_FOR_FEW_GROUPS;
      listLimit = Math.max(MIN_LIST_LIMIT, highestId / (few ? 4096 : 96));
    }
  }

  @Override
  void mergeList(int group, ByteReader in, int end) {
    int id = -1;
    while (in.position() < end && staysList(group, 1)) {
      id += (int) in.readVarint();
      putId(group, id);
    }
    if (in.position() < end) {
      IdBits bits = fullForm(group);
      while (in.position() < end) {
        id += (int) in.readVarint();
        bits.add(id);
      }
      notice(group, id);
    }
  }

  @Override
  void mergeFull(int group, ByteReader in, int end) {
    ImmutableRoaringBitmap bitmap =
        new ImmutableRoaringBitmap(ByteBuffer.wrap(in.array(), in.position(), end - in.position()));
    notice(group, bitmap.last());
    if (staysList(group, bitmap.getCardinality())) {
      for (int id : bitmap.toArray()) {
        put(group, id);
      }
    } else {
      fullForm(group).addAll(bitmap);
    }
  }

  @Override
  IdBits newFullForm() {
    return new IdBits(highestId);
  }

  @Override
  void addTo(IdBits full, long id) {
    full.add((int) id);
  }

  @Override
  void addAll(IdBits full, IdBits other) {
    full.addAll(other);
  }

  @Override
  long bytesOf(IdBits full) {
    return full.retainedBytes();
  }

  @Override
  void writeList(long[] ids, int from, int to, ByteWriter out) {
    if (to > from && suitsBitmap(to - from, ids[to - 1])) {
      writeBitmap(finishList(ids, from, to).toBitmap(), out);
    } else {
      GapList.write(ids, from, to, out);
    }
  }

  @Override
  void writeFull(IdBits full, ByteWriter out) {
    RoaringBitmap bitmap = full.toBitmap();
    if (suitsBitmap(bitmap.getCardinality(), bitmap.last())) {
      writeBitmap(bitmap, out);
    } else {
      long[] ids = Arrays.stream(bitmap.toArray()).asLongStream().toArray();
      GapList.write(ids, 0, ids.length, out);
    }
  }

  /** A sparse bitmap would be mostly container headers. */
  private static boolean suitsBitmap(int count, long highest) {
    return count >= Math.max(MIN_IDS_FOR_BITMAP, highest / 4096);
  }

  private static void writeBitmap(RoaringBitmap bitmap, ByteWriter out) {
    out.writeFixed(0, 1);
    int size = bitmap.serializedSizeInBytes();
    int offset = out.append(size);
    bitmap.serialize(ByteBuffer.wrap(out.array(), offset, size));
  }

  @Override
  IdSet finishList(long[] ids, int from, int to) {
    return new IdSet() {
      @Override
      public long count() {
        return (long) to - from;
      }

      @Override
      public RoaringBitmap toBitmap() {
        return RoaringBitmap.bitmapOf(
            Arrays.stream(ids, from, to).mapToInt(id -> (int) id).toArray());
      }
    };
  }

  @Override
  Object finishFull(IdBits full) {
    return full;
  }
}
