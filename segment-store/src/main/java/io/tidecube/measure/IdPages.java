package io.tidecube.measure;

import io.tidecube.column.ByteWriter;
import io.tidecube.column.Ints;
import it.unimi.dsi.fastutil.chars.CharArrays;
import java.util.Arrays;
import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.RoaringBitmap;

/**
 * A large set of ids while it is being merged, in pages of 65,536. A page starts as an unordered
 * list that may repeat an id, and becomes a bitmap, so adding an id never searches or shifts.
 *
 * <p>It is stored as a {@link GapList}, but for each dense page: a 0, its number, and its bitmap.
 */
final class IdPages implements IdSet {
  /** With more ids than this, a page's bitmap is smaller than its gaps. */
  static final int MAX_SPARSE_IDS = 2048;

  private static final int PAGE_WORDS = 1024;
  private static final int PAGE_BYTES = PAGE_WORDS * Long.BYTES;
  private static final int MAX_ARRAY_CONTAINER_IDS = 4096;
  private static final int FIRST_LIST_IDS = 8;
  private static final int EARLY_BITMAP_IDS = 64;
  private static final int TABLE_BYTES_PER_PAGE = 12;
  private static final int ARRAY_HEADER_BYTES = 16;

  /** What the sets of one accumulator share. */
  static final class Workspace {
    private static final long MAX_EARLY_BYTES = 32 << 20;
    private static final int EARLY_SHARES_OF_HEAP = 48;

    /** A bitmap is the faster, so the first ones are made well before they are due. */
    private int earlyBitmaps;

    /** A page's bitmap and then a bit for each of its words. All zero between uses. */
    private final long[] bits = new long[PAGE_WORDS + PAGE_WORDS / Long.SIZE];

    /**
     * One batch can make all the early bitmaps before anyone checks memory, so they suit the heap.
     */
    Workspace(long heapBytes) {
      earlyBitmaps =
          (int) (Math.min(MAX_EARLY_BYTES, heapBytes / EARLY_SHARES_OF_HEAP) / PAGE_BYTES);
    }
  }

  private final Workspace workspace;
  private long[][] bitmaps = new long[0][];
  private char[][] lists = new char[0][];
  private int[] listSizes = new int[0];
  private long bytes;

  IdPages(Workspace workspace) {
    this.workspace = workspace;
  }

  void add(int id) {
    if (!mark(id)) {
      list(id);
    }
  }

  /** Adds an id if its page is a bitmap, and says whether it is. */
  boolean mark(int id) {
    int page = id >>> 16;
    long[] words = page < bitmaps.length ? bitmaps[page] : null;
    if (words != null) {
      words[id >>> 6 & (PAGE_WORDS - 1)] |= 1L << id;
    }
    return words != null;
  }

  private void list(int id) {
    int page = id >>> 16;
    reach(page);
    int size = listSizes[page];
    if (size == lists[page].length) {
      if (size >= MAX_SPARSE_IDS || (size >= EARLY_BITMAP_IDS && workspace.earlyBitmaps > 0)) {
        bitmap(page)[id >>> 6 & (PAGE_WORDS - 1)] |= 1L << id;
        return;
      }
      lists[page] = Arrays.copyOf(lists[page], Math.max(FIRST_LIST_IDS, size * 2));
      bytes += size == 0 ? ARRAY_HEADER_BYTES + FIRST_LIST_IDS * 2 : size * 2;
    }
    lists[page][size] = (char) id;
    listSizes[page] = size + 1;
  }

  private void reach(int page) {
    int known = bitmaps.length;
    if (page >= known) {
      int pages = Math.max(page + 1, known + known / 2);
      bitmaps = Arrays.copyOf(bitmaps, pages);
      lists = Arrays.copyOf(lists, pages);
      listSizes = Arrays.copyOf(listSizes, pages);
      Arrays.fill(lists, known, pages, CharArrays.EMPTY_ARRAY);
      bytes += (long) (pages - known) * TABLE_BYTES_PER_PAGE;
    }
  }

  private long[] bitmap(int page) {
    reach(page);
    if (bitmaps[page] == null) {
      adopt(page, new long[PAGE_WORDS]);
    }
    return bitmaps[page];
  }

  private void adopt(int page, long[] words) {
    char[] list = lists[page];
    for (int i = 0; i < listSizes[page]; i++) {
      words[list[i] >>> 6] |= 1L << list[i];
    }
    bytes += PAGE_BYTES - list.length * 2L;
    workspace.earlyBitmaps--;
    bitmaps[page] = words;
    lists[page] = CharArrays.EMPTY_ARRAY;
    listSizes[page] = 0;
  }

  /** The other set must not be used again. */
  void addAll(IdPages other) {
    reach(other.bitmaps.length - 1);
    for (int page = 0; page < other.bitmaps.length; page++) {
      long[] added = other.bitmaps[page];
      long[] words = bitmaps[page];
      if (added == null) {
        for (int i = 0; i < other.listSizes[page]; i++) {
          add(page << 16 | other.lists[page][i]);
        }
      } else if (words == null) {
        adopt(page, added);
      } else {
        for (int word = 0; word < PAGE_WORDS; word++) {
          words[word] |= added[word];
        }
      }
    }
  }

  void addStored(byte[] state, int from, int to) {
    for (int at = from, id = -1; at < to; at += Integer.BYTES) {
      int gap = Ints.get(state, at);
      if (gap != 0) {
        id += gap;
        add(id);
      } else {
        addStoredPage(Ints.get(state, at + Integer.BYTES), state, at + 2 * Integer.BYTES);
        at += Integer.BYTES + PAGE_BYTES;
      }
    }
  }

  private void addStoredPage(int page, byte[] state, int from) {
    long[] words = bitmap(page);
    for (int word = 0; word < PAGE_WORDS; word++) {
      words[word] |= Ints.pair(state, from + word * Long.BYTES);
    }
  }

  void write(ByteWriter out) {
    int previous = -1;
    for (int page = 0; page < bitmaps.length; page++) {
      int count = count(page);
      if (bitmaps[page] != null && count > MAX_SPARSE_IDS) {
        out.writeFixed((long) page << Integer.SIZE, Long.BYTES);
        for (long word : bitmaps[page]) {
          out.writeFixed(word, Long.BYTES);
        }
      } else {
        char[] ids = ascending(page, count);
        for (int i = 0; i < count; i++) {
          int id = page << 16 | ids[i];
          out.writeFixed(id - previous, Integer.BYTES);
          previous = id;
        }
      }
    }
  }

  @Override
  public long count() {
    long count = 0;
    for (int page = 0; page < bitmaps.length; page++) {
      count += count(page);
    }
    return count;
  }

  private int count(int page) {
    long[] words = bitmaps[page];
    int count = 0;
    if (words != null) {
      for (long word : words) {
        count += Long.bitCount(word);
      }
      return count;
    }
    long[] seen = workspace.bits;
    char[] list = lists[page];
    for (int i = 0; i < listSizes[page]; i++) {
      char id = list[i];
      count += (int) (~seen[id >>> 6] >>> id) & 1;
      seen[id >>> 6] |= 1L << id;
    }
    for (int i = 0; i < listSizes[page]; i++) {
      seen[list[i] >>> 6] = 0;
    }
    return count;
  }

  /** The low halves of a page's ids, which are so many. */
  private char[] ascending(int page, int count) {
    char[] ids = new char[count];
    int next = 0;
    if (bitmaps[page] != null) {
      for (int word = 0; word < PAGE_WORDS; word++) {
        next = spell(word, bitmaps[page][word], ids, next);
      }
      return ids;
    }
    long[] bits = workspace.bits;
    for (int i = 0; i < listSizes[page]; i++) {
      char id = lists[page][i];
      bits[id >>> 6] |= 1L << id;
      bits[PAGE_WORDS + (id >>> 12)] |= 1L << (id >>> 6);
    }
    for (int summary = PAGE_WORDS; next < count; bits[summary++] = 0) {
      for (long used = bits[summary]; used != 0; used &= used - 1) {
        int word = (summary - PAGE_WORDS) * Long.SIZE + Long.numberOfTrailingZeros(used);
        next = spell(word, bits[word], ids, next);
        bits[word] = 0;
      }
    }
    return ids;
  }

  private static int spell(int word, long bits, char[] ids, int from) {
    int next = from;
    for (long rest = bits; rest != 0; rest &= rest - 1) {
      ids[next++] = (char) (word * Long.SIZE + Long.numberOfTrailingZeros(rest));
    }
    return next;
  }

  @Override
  public RoaringBitmap toBitmap() {
    RoaringBitmap bitmap = new RoaringBitmap();
    for (int page = 0; page < bitmaps.length; page++) {
      int count = count(page);
      if (count > MAX_ARRAY_CONTAINER_IDS) {
        bitmap.append((char) page, new BitmapContainer(bitmaps[page].clone(), count));
      } else if (count > 0) {
        bitmap.append((char) page, new ArrayContainer(ascending(page, count)));
      }
    }
    return bitmap;
  }

  long retainedBytes() {
    return bytes;
  }
}
