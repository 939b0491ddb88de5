package io.tidecube.decode;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.BytesDictionary;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnBuilder;
import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.column.LongDictionary;
import io.tidecube.column.RecentCodes;
import io.tidecube.column.ValueDictionary;
import it.unimi.dsi.fastutil.ints.IntArrayList;

/** Collects one column of a batch: plain, or coded through a dictionary of the batch's own. */
final class ColumnSink {
  private static final int MANY_VALUES = 512;
  private static final int MAX_USUAL_BYTES = 128;

  private final boolean coded;
  private final boolean heldAsBytes;
  private final LongColumn.Builder longs;
  private final BytesColumn.Builder texts;
  private final LongDictionary longCodes = new LongDictionary();
  private final BytesDictionary textCodes = new BytesDictionary();
  private final RecentCodes recentTexts;
  private final IntArrayList codes;
  private long lastLong;
  private int lastLongCode = -1;

  ColumnSink(ColumnType type, boolean coded, int expectedRows) {
    this(type, coded, expectedRows, 0);
  }

  ColumnSink(ColumnType type, boolean coded, int expectedRows, int usualBytes) {
    this.coded = coded;
    heldAsBytes = type.heldAsBytes();
    longs = new LongColumn.Builder(coded || heldAsBytes ? 0 : expectedRows);
    texts =
        coded || !heldAsBytes
            ? new BytesColumn.Builder(0)
            : new BytesColumn.Builder(expectedRows, expectedRows * usualBytes);
    recentTexts = new RecentCodes(textCodes, coded && heldAsBytes ? expectedRows : 0);
    codes = new IntArrayList(coded ? expectedRows : 0);
  }

  void add(ValueReader value) {
    Token bytes = value.bytes;
    if (!heldAsBytes) {
      add(value.number);
    } else if (coded) {
      codes.add(recentTexts.codeOf(bytes.bytes, bytes.from, bytes.to));
    } else {
      texts.add(bytes.bytes, bytes.from, bytes.to);
    }
  }

  void add(long value) {
    if (coded) {
      if (value != lastLong || lastLongCode < 0) {
        lastLong = value;
        lastLongCode = longCodes.codeOf(value);
      }
      codes.add(lastLongCode);
    } else {
      longs.add(value);
    }
  }

  void addNull() {
    if (coded) {
      codes.add(dictionary().codeOfNull());
    } else {
      builder().addNull();
    }
  }

  /** Whether so few values recur that coding them for one batch costs more than it saves. */
  boolean seldomRepeats() {
    return coded && dictionary().size() > Math.max(MANY_VALUES, codes.size() / 4);
  }

  /** The room to give each value of the next batch. */
  int usualBytes() {
    return Math.min(MAX_USUAL_BYTES, 1 + texts.out().size() / Math.max(1, texts.size()));
  }

  Column build() {
    return coded
        ? new CodedColumn(codes.size(), codes.elements(), dictionary().values())
        : builder().build();
  }

  private ValueDictionary dictionary() {
    return heldAsBytes ? textCodes : longCodes;
  }

  private ColumnBuilder builder() {
    return heldAsBytes ? texts : longs;
  }
}
