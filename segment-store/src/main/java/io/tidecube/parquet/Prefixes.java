package io.tidecube.parquet;

import io.tidecube.column.ByteReader;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Codes;
import io.tidecube.column.Selection;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's DELTA_BYTE_ARRAY: each text as the length that it shares with the one before, and the
 * rest. For sorted keys of many values, that is a third of a dictionary and its codes.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Prefixes(int[] shared, BytesColumn suffixes) {
  private static final int MIN_ENTRIES = 256;
  private static final int MIN_ROWS_PER_ASCENT = 64;

  /** Null unless this encoding is the smaller. Takes text with no unused entry. */
  static @Nullable Prefixes of(CodedColumn column, Selection present) {
    BytesColumn entries = (BytesColumn) column.dictionary();
    if (entries.size() <= MIN_ENTRIES) {
      return null;
    }
    int[] codes = present.gather(column.codes());
    int descents = 0;
    for (int i = 1; i < codes.length; i++) {
      descents += (codes[i] - codes[i - 1]) >>> 31;
    }
    if (descents > codes.length / MIN_ROWS_PER_ASCENT) {
      return null;
    }
    int[] offsets = entries.offsets();
    long dictionaryBytes = (long) offsets[entries.size()] - offsets[0] + codes.length;
    int[] shared = new int[codes.length];
    BytesColumn.Builder suffixes = new BytesColumn.Builder(codes.length);
    for (int i = 0; i < codes.length; i++) {
      shared[i] = i == 0 ? 0 : sharedLength(entries, codes[i - 1], codes[i]);
      suffixes.add(entries.data(), offsets[codes[i]] + shared[i], offsets[codes[i] + 1]);
      if (suffixes.out().size() > dictionaryBytes) {
        return null;
      }
    }
    return new Prefixes(shared, suffixes.build());
  }

  private static int sharedLength(BytesColumn entries, int a, int b) {
    int[] offsets = entries.offsets();
    byte[] data = entries.data();
    int differs =
        a == b
            ? -1
            : Arrays.mismatch(data, offsets[a], offsets[a + 1], data, offsets[b], offsets[b + 1]);
    return differs < 0 ? entries.length(b) : differs;
  }

  void write(Page page) {
    Runs.writeDeltas(shared, page.out());
    page.endSection();
    Runs.writeLengths(suffixes, page.out());
    page.endSection();
    page.out().write(suffixes.data(), 0, suffixes.offsets()[suffixes.size()]);
  }

  /** Gives an entry for each run of equal values, and then one for NULL if asked. */
  static CodedColumn read(int count, boolean thenNull, ByteReader page) {
    int[] shared = Runs.readDeltas(page);
    int[] suffixes = Runs.readOffsets(page);
    int[] codes = new int[count];
    int[] offsets = new int[count + 2];
    byte[] data = new byte[count];
    int entries = 0;
    for (int i = 0; i < count; i++) {
      int prefix = shared[i + 1];
      int suffix = suffixes[i + 1] - suffixes[i];
      int end = offsets[entries];
      int previous = offsets[Math.max(0, entries - 1)];
      if (suffix > 0 || prefix != end - previous || entries == 0) {
        offsets[++entries] = Math.addExact(end, prefix + suffix);
        data = ByteArrays.grow(data, offsets[entries], end);
        System.arraycopy(data, previous, data, end, prefix);
        System.arraycopy(page.array(), suffixes[i], data, end + prefix, suffix);
      }
      codes[i] = entries - 1;
    }
    boolean[] nulls = null;
    if (thenNull) {
      offsets[entries + 1] = offsets[entries];
      nulls = new boolean[++entries];
      nulls[entries - 1] = true;
    }
    return new CodedColumn(
        count,
        Codes.narrowest(codes, entries),
        new BytesColumn(
            entries,
            Arrays.copyOf(data, offsets[entries]),
            Arrays.copyOf(offsets, entries + 1),
            nulls));
  }
}
