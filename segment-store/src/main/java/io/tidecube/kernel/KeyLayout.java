package io.tidecube.kernel;

import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import java.util.List;

/** Where each key's code lies within the longs of a packed row. No code spans two longs. */
final class KeyLayout {
  private final int[] wordOf;
  private final int[] shiftOf;
  private final int[] bitsOf;
  private final int words;
  private final int bits;

  KeyLayout(List<ValueDictionary> dictionaries, int spareBits) {
    wordOf = new int[dictionaries.size()];
    shiftOf = new int[wordOf.length];
    bitsOf = new int[wordOf.length];
    int word = 0;
    int shift = 0;
    for (int key = 0; key < wordOf.length; key++) {
      bitsOf[key] = bitsFor(dictionaries.get(key).size()) + spareBits;
      if (shift + bitsOf[key] > Long.SIZE) {
        word++;
        shift = 0;
      }
      wordOf[key] = word;
      shiftOf[key] = shift;
      shift += bitsOf[key];
    }
    words = word + 1;
    bits = word * Long.SIZE + shift;
  }

  private static int bitsFor(int codes) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(codes, 1) - 1);
  }

  int words() {
    return words;
  }

  int bits() {
    return bits;
  }

  boolean fits(List<ValueDictionary> dictionaries) {
    for (int key = 0; key < bitsOf.length; key++) {
      if (bitsFor(dictionaries.get(key).size()) > bitsOf[key]) {
        return false;
      }
    }
    return true;
  }

  long[] pack(int[][] codes, int rows) {
    long[] packed = new long[Math.multiplyExact(rows, words)];
    for (int key = 0; key < codes.length; key++) {
      int[] column = codes[key];
      int shift = shiftOf[key];
      for (int row = 0, at = wordOf[key]; row < rows; row++, at += words) {
        packed[at] |= (long) column[row] << shift;
      }
    }
    return packed;
  }

  int[] unpack(long[] packed, int key, Selection rows) {
    int[] codes = new int[rows.count()];
    long mask = (1L << bitsOf[key]) - 1;
    for (int i = 0; i < codes.length; i++) {
      codes[i] = (int) (packed[rows.row(i) * words + wordOf[key]] >>> shiftOf[key] & mask);
    }
    return codes;
  }
}
