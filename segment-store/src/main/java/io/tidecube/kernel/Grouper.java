package io.tidecube.kernel;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives each distinct combination of key values a dense group id, across batches.
 *
 * <p>Each key is dictionary-coded, and a row's codes are packed into as few longs as hold them.
 * While they fit in a few bits the packed key indexes a table directly; beyond that it is hashed.
 */
public final class Grouper {
  private static final int MAX_DIRECT_BITS = 17;
  private static final int PREFETCH_ROWS = 512;

  /** Room for each key to grow once keys are hashed, since a new layout repacks every group. */
  private static final int MAX_SPARE_BITS = 4;

  private final List<ColumnType> keyTypes;
  private List<ValueDictionary> dictionaries;
  private KeyLayout layout;
  private long[] groupKeys = new long[16];
  private int groupCount;

  /**
   * Group id plus one, or 0 when free. When keys are hashed, the bits that an id cannot need hold
   * those of the hash, so that a collision seldom costs a look at the key.
   */
  private int[] slots = new int[1];

  @SuppressWarnings("UnusedVariable") // Written so that the compiler keeps the loads.
  private int prefetched;

  public Grouper(List<ColumnType> keyTypes) {
    this.keyTypes = keyTypes;
    dictionaries = keyTypes.stream().map(ValueDictionary::of).toList();
    layout = new KeyLayout(dictionaries, 0);
  }

  public int groupCount() {
    return groupCount;
  }

  /** The group of each selected row. */
  public int[] assign(List<Column> keys, Selection rows) {
    Combinations few = Combinations.of(keys, rows);
    return few == null ? assignEach(keys, rows) : few.spread(assignEach(keys, few.firstRows()));
  }

  private int[] assignEach(List<Column> keys, Selection rows) {
    int[][] codes = new int[keys.size()][];
    for (int key = 0; key < codes.length; key++) {
      codes[key] = dictionaries.get(key).codesOf(keys.get(key), rows);
    }
    if (!layout.fits(dictionaries)) {
      widenLayout();
    }
    int[] groups = new int[rows.count()];
    long[] packed = layout.pack(codes, groups.length);
    groupKeys =
        LongArrays.grow(groupKeys, Math.multiplyExact(groupCount + groups.length, layout.words()));
    if (isDirect()) {
      assignDirectly(packed, groups);
    } else {
      assignByHash(packed, groups);
    }
    return groups;
  }

  /** The codes of a single key are as dense as its groups. */
  private boolean isDirect() {
    return layout.bits() <= MAX_DIRECT_BITS || dictionaries.size() == 1;
  }

  private void assignDirectly(long[] packed, int[] groups) {
    int[] table = slots;
    for (int i = 0; i < groups.length; i++) {
      int slot = table[(int) packed[i]];
      if (slot == 0) {
        groupKeys[groupCount] = packed[i];
        slot = ++groupCount;
        table[(int) packed[i]] = slot;
      }
      groups[i] = slot - 1;
    }
  }

  private void assignByHash(long[] packed, int[] groups) {
    if ((groupCount + groups.length) * 2L > slots.length) {
      rebuildSlots(groupCount + groups.length);
    }
    int words = layout.words();
    for (int from = 0; from < groups.length; from += PREFETCH_ROWS) {
      int to = Math.min(groups.length, from + PREFETCH_ROWS);
      hashAndPrefetch(packed, groups, from, to, words);
      probe(packed, groups, from, to, words);
    }
  }

  private void hashAndPrefetch(long[] packed, int[] hashes, int from, int to, int words) {
    for (int i = from; i < to; i++) {
      hashes[i] = hash(packed, i, words);
    }
    prefetch(hashes, from, to);
  }

  /** Loads that no branch waits for overlap their cache misses. */
  private void prefetch(int[] hashes, int from, int to) {
    int[] table = slots;
    int loaded = 0;
    for (int i = from; i < to; i++) {
      loaded += table[hashes[i] & (table.length - 1)];
    }
    prefetched = loaded;
  }

  /** Replaces each row's hash with its group. */
  private void probe(long[] packed, int[] groups, int from, int to, int words) {
    int[] table = slots;
    int mask = table.length - 1;
    for (int i = from; i < to; i++) {
      int tag = groups[i] & ~mask;
      int at = groups[i] & mask;
      int slot = table[at];
      while (slot != 0
          && ((slot & ~mask) != tag || !isKeyOf((slot & mask) - 1, packed, i, words))) {
        at = (at + 1) & mask;
        slot = table[at];
      }
      if (slot == 0) {
        for (int word = 0; word < words; word++) {
          groupKeys[groupCount * words + word] = packed[i * words + word];
        }
        slot = tag | ++groupCount;
        table[at] = slot;
      }
      groups[i] = (slot & mask) - 1;
    }
  }

  private boolean isKeyOf(int group, long[] packed, int row, int words) {
    return words == 1
        ? groupKeys[group] == packed[row]
        : Arrays.equals(
            groupKeys, group * words, (group + 1) * words, packed, row * words, (row + 1) * words);
  }

  private static int hash(long[] packed, int row, int words) {
    long hash = HashCommon.murmurHash3(packed[row * words]);
    for (int word = 1; word < words; word++) {
      hash = HashCommon.murmurHash3(hash + packed[row * words + word]);
    }
    return (int) hash;
  }

  private void widenLayout() {
    int[][] codes = new int[dictionaries.size()][];
    Arrays.setAll(codes, key -> layout.unpack(groupKeys, key, Selection.all(groupCount)));
    layout = nextLayout();
    groupKeys = layout.pack(codes, groupCount);
    rebuildSlots(groupCount);
  }

  private KeyLayout nextLayout() {
    KeyLayout tight = new KeyLayout(dictionaries, 0);
    boolean hashed = tight.bits() > MAX_DIRECT_BITS && dictionaries.size() > 1;
    for (int spare = MAX_SPARE_BITS; spare > 0 && hashed; spare--) {
      KeyLayout roomy = new KeyLayout(dictionaries, spare);
      if (roomy.words() == tight.words()) {
        return roomy;
      }
    }
    return tight;
  }

  private void rebuildSlots(int expectedGroups) {
    boolean direct = isDirect();
    slots = new int[direct ? 1 << layout.bits() : HashCommon.arraySize(expectedGroups, 0.4f)];
    if (direct) {
      for (int group = 0; group < groupCount; group++) {
        slots[(int) groupKeys[group]] = group + 1;
      }
      return;
    }
    int[] hashes = new int[Math.min(groupCount, PREFETCH_ROWS)];
    for (int first = 0; first < groupCount; first += hashes.length) {
      int count = Math.min(hashes.length, groupCount - first);
      for (int i = 0; i < count; i++) {
        hashes[i] = hash(groupKeys, first + i, layout.words());
      }
      prefetch(hashes, 0, count);
      place(hashes, first, count);
    }
  }

  /** Enters groups that are known to differ. */
  private void place(int[] hashes, int firstGroup, int count) {
    int[] table = slots;
    int mask = table.length - 1;
    for (int i = 0; i < count; i++) {
      int at = hashes[i] & mask;
      while (table[at] != 0) {
        at = (at + 1) & mask;
      }
      table[at] = (hashes[i] & ~mask) | (firstGroup + i + 1);
    }
  }

  /** The key columns of all groups, by group id. */
  public List<CodedColumn> keys() {
    return IntStream.range(0, dictionaries.size()).mapToObj(this::key).toList();
  }

  public CodedColumn key(int key) {
    int[] codes = layout.unpack(groupKeys, key, Selection.all(groupCount));
    return new CodedColumn(groupCount, codes, dictionaries.get(key).values());
  }

  /** Forgets every group and value. The table and the layout are kept for the next ones. */
  public void clear() {
    dictionaries = keyTypes.stream().map(ValueDictionary::of).toList();
    Arrays.fill(slots, 0);
    groupCount = 0;
  }

  public long retainedBytes() {
    return (long) groupKeys.length * Long.BYTES
        + (long) slots.length * Integer.BYTES
        + dictionaries.stream().mapToLong(ValueDictionary::retainedBytes).sum();
  }
}
