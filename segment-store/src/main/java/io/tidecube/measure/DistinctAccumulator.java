package io.tidecube.measure;

import io.tidecube.column.ByteWriter;
import io.tidecube.column.Column;
import io.tidecube.column.LongColumn;
import io.tidecube.kernel.GroupedRows;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** An exact set of dictionary ids, stored as {@link IdPages} says. */
final class DistinctAccumulator extends GrowingAccumulator<IdPages> {
  /** Too few for a dense page, so a state that stays a list is a plain {@link GapList}. */
  private static final int LIST_LIMIT = IdPages.MAX_SPARSE_IDS;

  private IdPages.@Nullable Workspace workspace;

  DistinctAccumulator() {
    super(LIST_LIMIT);
  }

  @Override
  public void add(List<Column> inputs, GroupedRows rows) {
    begin(rows);
    LongColumn ids = (LongColumn) inputs.get(0).plain();
    for (int i = 0; i < rows.count(); i++) {
      if (!ids.isNull(rows.row(i))) {
        put(rows.group(i), (int) ids.values()[rows.row(i)]);
      }
    }
  }

  @Override
  void mergeState(int group, byte[] state, int from, int to) {
    if (staysList(group, (to - from) / Integer.BYTES)) {
      putGaps(group, state, from, to);
    } else {
      fullForm(group).addStored(state, from, to);
    }
  }

  @Override
  void mergeShortStates(int[] groups, int[] gaps, int count) {
    GapList.restore(groups, gaps, count);
    for (int i = 0, rest = markInBitmaps(groups, gaps, count); i < rest; i++) {
      put(groups[i], gaps[i]);
    }
  }

  /** Moves the ids that have no bitmap yet to the front, and counts them. */
  private int markInBitmaps(int[] groups, int[] ids, int count) {
    int rest = 0;
    for (int i = 0; i < count; i++) {
      IdPages full = fullFormIfAny(groups[i]);
      if (full == null || !full.mark(ids[i])) {
        groups[rest] = groups[i];
        ids[rest++] = ids[i];
      }
    }
    return rest;
  }

  @Override
  IdPages newFullForm() {
    if (workspace == null) {
      workspace = new IdPages.Workspace(Runtime.getRuntime().maxMemory());
    }
    return new IdPages(workspace);
  }

  @Override
  void addTo(IdPages full, int id) {
    full.add(id);
  }

  @Override
  void addAll(IdPages full, IdPages other) {
    full.addAll(other);
  }

  @Override
  long bytesOf(IdPages full) {
    return full.retainedBytes();
  }

  @Override
  void writeList(int[] ids, int from, int to, ByteWriter out) {
    GapList.write(ids, from, to, out);
  }

  @Override
  void writeFull(IdPages full, ByteWriter out) {
    full.write(out);
  }

  @Override
  IdSet finishList(int[] ids, int from, int to) {
    return new IdSet() {
      @Override
      public long count() {
        return (long) to - from;
      }

      @Override
      public RoaringBitmap toBitmap() {
        RoaringBitmap bitmap = new RoaringBitmap();
        bitmap.addN(ids, from, to - from);
        return bitmap;
      }
    };
  }

  @Override
  Object finishFull(IdPages full) {
    return full;
  }
}
