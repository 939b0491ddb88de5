package io.tidecube.segment;

import io.tidecube.column.Events;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Rollup;
import io.tidecube.kernel.GroupedRows;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Rolls events up into a cube's root cuboids, for one live segment after another. Its tables are
 * used again, since growing new ones costs more than filling them.
 */
public final class LiveSegmentBuilder {
  /** A larger table would merge a few more rows, and miss the processor's cache far more often. */
  public static final long MAX_BYTES = 16 << 20;

  private final Cube cube;
  private final long maxBytes;
  private List<Rollup> rollups;

  /** The rows that the tables are known to have room for. */
  private long room;

  public LiveSegmentBuilder(Cube cube) {
    this(cube, MAX_BYTES);
  }

  /** It is full at about so many bytes, and at half as many again at the latest. */
  public LiveSegmentBuilder(Cube cube, long maxBytes) {
    this.cube = cube;
    this.maxBytes = maxBytes;
    rollups = newRollups();
  }

  private List<Rollup> newRollups() {
    return cube.roots().stream().map(root -> new Rollup(root, cube.time().zone())).toList();
  }

  /** Takes a column for each of {@link Cube#storedFields()}, and ids for each distinct field. */
  public void add(Events events) {
    addValues(events).accept(events.ids());
  }

  /** Adds events whose ids are not known yet. Those must go to the result before any drain. */
  public Consumer<Map<Integer, LongColumn>> addValues(Events events) {
    List<GroupedRows> rows = rollups.stream().map(rollup -> rollup.addValues(events)).toList();
    return ids -> {
      for (int root = 0; root < rows.size(); root++) {
        rollups.get(root).addIds(ids, rows.get(root));
      }
    };
  }

  public boolean isEmpty() {
    return rows() == 0;
  }

  private long rows() {
    return rollups.stream().mapToLong(Rollup::size).sum();
  }

  public boolean isFull() {
    long bytes = retainedBytes();
    return bytes > maxBytes && (rows() >= room || isOversized(bytes));
  }

  private boolean isOversized(long bytes) {
    return bytes > maxBytes + maxBytes / 2;
  }

  /** The memory held now. Draining needs about as much again. */
  public long retainedBytes() {
    return rollups.stream().mapToLong(Rollup::retainedBytes).sum();
  }

  /** Takes out all the rows, of which there must be some. */
  public LiveRows drain() {
    LiveRows rows = new LiveRows(cube, rollups.stream().map(Rollup::sorted).toList());
    if (isOversized(retainedBytes())) {
      room = 0;
      rollups = newRollups();
    } else {
      room = room == 0 ? rows() : room;
      rollups.forEach(Rollup::clear);
    }
    return rows;
  }
}
