package io.tidecube.parquet;

import com.github.luben.zstd.Zstd;
import io.tidecube.column.ByteReader;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Codes;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Decodes a chunk that {@link ChunkWriter} wrote. */
final class ChunkReader {
  private ChunkReader() {}

  static Column read(ColumnType type, int rows, byte[] chunk) throws IOException {
    ByteArrayInputStream pages = new ByteArrayInputStream(chunk);
    PageHeader header = Util.readPageHeader(pages);
    ByteReader page = decompress(header, chunk, pages);
    if (header.getType() == PageType.DICTIONARY_PAGE) {
      int entries = header.getDictionary_page_header().getNum_values();
      ByteReader data = decompress(Util.readPageHeader(pages), chunk, pages);
      boolean[] nulls = Runs.readLevels(rows, data);
      PlainColumn dictionary = PhysicalTypes.readPlain(type, entries, nulls != null, page);
      if (page.position() != page.array().length) {
        throw new IOException("a dictionary page has the wrong number of values");
      }
      if (dictionary.size() == 1) {
        return CodedColumn.constant(rows, dictionary);
      }
      return coded(rows, Runs.readCodes(present(rows, nulls), data), nulls, dictionary);
    }
    if (type.equals(ColumnType.INTS)) {
      return IntLists.read(rows, header.getData_page_header().getNum_values(), page);
    }
    boolean[] nulls = Runs.readLevels(rows, page);
    int count = present(rows, nulls);
    if (count == 0) {
      return CodedColumn.constant(rows, PhysicalTypes.readPlain(type, 0, true, page));
    }
    if (type.equals(ColumnType.BOOLEAN)) {
      List<@Nullable Boolean> entries = Arrays.asList(false, true, null);
      return coded(
          rows,
          Runs.readPacked(count, 1, page),
          nulls,
          Column.of(type, entries.subList(0, nulls == null ? 2 : 3)));
    }
    return switch (header.getData_page_header().getEncoding()) {
      case DELTA_LENGTH_BYTE_ARRAY ->
          new BytesColumn(rows, page.array(), spreadOffsets(Runs.readOffsets(page), nulls), nulls);
      case DELTA_BYTE_ARRAY -> {
        CodedColumn texts = Prefixes.read(count, nulls != null, page);
        yield coded(rows, texts.codeOfRow(), nulls, texts.dictionary());
      }
      case BYTE_STREAM_SPLIT -> {
        long[] values = Planes.readLongs(count, PhysicalTypes.integerWidth(type), page);
        yield new LongColumn(
            rows, nulls == null ? values : positions(count, nulls).gather(values), nulls);
      }
      case PLAIN -> {
        PlainColumn values = PhysicalTypes.readPlain(type, count, nulls != null, page);
        yield nulls == null ? values : values.take(positions(count, nulls));
      }
      default -> throw new IOException("a page has an unknown encoding");
    };
  }

  /** Takes the codes of the rows that are not NULL, and a dictionary that ends with any NULL. */
  private static CodedColumn coded(
      int rows, Codes codes, boolean @Nullable [] nulls, PlainColumn dictionary) {
    if (nulls == null) {
      return new CodedColumn(rows, codes, dictionary);
    }
    int[] present = codes.at(Selection.all(present(rows, nulls)));
    int[] spread = spread(present, nulls, dictionary.size() - 1);
    return new CodedColumn(rows, Codes.narrowest(spread, dictionary.size()), dictionary);
  }

  /** Each row's place among the values, or for a NULL the place after them. */
  private static Selection positions(int count, boolean[] nulls) {
    return new Selection(spread(Selection.all(count).rows(), nulls, count), nulls.length);
  }

  private static ByteReader decompress(PageHeader header, byte[] chunk, ByteArrayInputStream pages)
      throws IOException {
    int offset = chunk.length - pages.available();
    int length = header.getCompressed_page_size();
    pages.skipNBytes(length);
    long size = 0;
    for (int at = offset, end = offset + length; at < end; ) {
      size += Zstd.getFrameContentSize(chunk, at, end - at);
      at += Math.toIntExact(Zstd.findFrameCompressedSize(chunk, at, end - at));
    }
    byte[] page = new byte[Math.toIntExact(size)];
    Zstd.decompressByteArray(page, 0, page.length, chunk, offset, length);
    return new ByteReader(page, 0);
  }

  private static int present(int rows, boolean @Nullable [] nulls) {
    int count = rows;
    for (int row = 0; nulls != null && row < rows; row++) {
      count -= nulls[row] ? 1 : 0;
    }
    return count;
  }

  /** Gives each row its code, where codes were stored only for rows that are not NULL. */
  private static int[] spread(int[] codes, boolean[] nulls, int nullCode) {
    int[] spread = new int[nulls.length];
    for (int row = 0, next = 0; row < spread.length; row++) {
      spread[row] = nulls[row] ? nullCode : codes[next++];
    }
    return spread;
  }

  private static int[] spreadOffsets(int[] offsets, boolean @Nullable [] nulls) {
    if (nulls == null) {
      return offsets;
    }
    int[] spread = new int[nulls.length + 1];
    spread[0] = offsets[0];
    for (int row = 0, next = 0; row < nulls.length; row++) {
      next += nulls[row] ? 0 : 1;
      spread[row + 1] = offsets[next];
    }
    return spread;
  }
}
