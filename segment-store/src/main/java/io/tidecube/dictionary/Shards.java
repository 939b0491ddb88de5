package io.tidecube.dictionary;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;

/**
 * A range of the dictionary's logical shards. Their number and the hash that picks one are part of
 * the stored format.
 */
public record Shards(int from, int to) {
  public static final int COUNT = 64;
  public static final Shards ALL = new Shards(0, COUNT);

  /** The most values in one shard, at which ids reach 2^31. */
  static final int CAPACITY = 1 << 25;

  private static final Hasher64 HASHER = Hashing.xxh3_64();

  /** The shards of one of several workers. With more workers than shards, some have none. */
  public static Shards ownedBy(int worker, int workers) {
    return new Shards(firstOf(worker, workers), firstOf(worker + 1, workers));
  }

  private static int firstOf(int worker, int workers) {
    return (worker * COUNT + workers - 1) / workers;
  }

  public static int owner(int shard, int workers) {
    return shard * workers / COUNT;
  }

  /** The shard of each row's value, or -1 for NULL. */
  public static int[] of(PlainColumn column) {
    int[] shards = new int[column.size()];
    for (int row = 0; row < shards.length; row++) {
      shards[row] = column.isNull(row) ? -1 : (int) hash(column, row) & (COUNT - 1);
    }
    return shards;
  }

  private static long hash(PlainColumn column, int row) {
    return column instanceof BytesColumn bytes
        ? HASHER.hashBytesToLong(bytes.data(), bytes.offsets()[row], bytes.length(row))
        : HASHER.hashLongToLong(((LongColumn) column).values()[row]);
  }

  static int id(int shard, int sequence) {
    return sequence * COUNT + shard;
  }

  /** Whether a dictionary has given out an id, when its shards have so many values. */
  public static boolean isGiven(int id, int[] sizes) {
    return id >= 0 && id / COUNT < sizes[id % COUNT];
  }

  boolean contains(int shard) {
    return from <= shard && shard < to;
  }
}
