package io.tidecube.measure;

import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.longs.LongArrays;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MappeableBitmapContainer;
import org.roaringbitmap.buffer.MappeableContainer;
import org.roaringbitmap.buffer.MappeableContainerPointer;

/** A large set of ids while it is being merged: one bit for each id of the dictionary. */
final class IdBits implements IdSet {
  private static final int WORDS_PER_CONTAINER = 1024;

  private long[] words;

  IdBits(int highestId) {
    words = new long[wordsFor(highestId)];
  }

  private static int wordsFor(int id) {
    return ((id >>> 16) + 1) * WORDS_PER_CONTAINER;
  }

  void add(int id) {
    if (id >>> 6 >= words.length) {
      words = LongArrays.grow(words, wordsFor(id));
    }
    words[id >>> 6] |= 1L << id;
  }

  void addAll(IdBits other) {
    words = LongArrays.ensureCapacity(words, other.words.length);
    or(other.words, 0);
  }

  private void or(long[] added, int offset) {
    for (int word = 0; word < added.length; word++) {
      words[offset + word] |= added[word];
    }
  }

  void addAll(ImmutableRoaringBitmap bitmap) {
    words = LongArrays.grow(words, wordsFor(bitmap.last()));
    int[] ids = IntArrays.EMPTY_ARRAY;
    for (MappeableContainerPointer at = bitmap.getContainerPointer();
        at.hasContainer();
        at.advance()) {
      MappeableContainer container = at.getContainer();
      if (container instanceof MappeableBitmapContainer dense) {
        or(dense.toLongArray(), at.key() * WORDS_PER_CONTAINER);
      } else {
        int count = container.getCardinality();
        ids = IntArrays.grow(ids, count, 0);
        container.fillLeastSignificant16bits(ids, 0, at.key() << 16);
        for (int i = 0; i < count; i++) {
          words[ids[i] >>> 6] |= 1L << ids[i];
        }
      }
    }
  }

  @Override
  public long count() {
    long count = 0;
    for (long word : words) {
      count += Long.bitCount(word);
    }
    return count;
  }

  @Override
  public RoaringBitmap toBitmap() {
    return BitSetUtil.bitmapOf(words);
  }

  long retainedBytes() {
    return (long) words.length * Long.BYTES;
  }
}
