package io.tidecube.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** Encodes a column as one chunk: a data page, after a dictionary page where that pays. */
final class ChunkWriter implements AutoCloseable {
  private static final int ZSTD_LEVEL = 1;
  private static final int MAX_CODED_RANGE = 1 << 16;

  private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(ZSTD_LEVEL);
  private final ByteWriter page = new ByteWriter(1024);
  private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
  private byte[] compressed = ByteArrays.EMPTY_ARRAY;
  private long uncompressedBytes;

  /** Writes a column of at least one row, and describes it as if it began the file. */
  ColumnMetaData write(Field field, Column column, OutputStream out) throws IOException {
    chunk.reset();
    uncompressedBytes = 0;
    ColumnType type = field.type();
    Column shaped = shape(type, column);
    ColumnMetaData metadata = new ColumnMetaData();
    PlainColumn distinct;
    Encoding encoding;
    if (shaped instanceof CodedColumn coded) {
      distinct = withoutNulls(coded.dictionary());
      PhysicalTypes.writePlain(type, distinct, page);
      writePage(
          new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
              .setDictionary_page_header(
                  new DictionaryPageHeader(distinct.size(), Encoding.PLAIN)));
      metadata.setDictionary_page_offset(0);
      encoding = Encoding.RLE_DICTIONARY;
      writeCodes(coded, distinct.size());
    } else {
      distinct = withoutNulls(shaped.plain());
      Runs.writePresence(
          column.size(), distinct.size() == column.size() ? null : shaped.plain().nulls(), page);
      encoding = writeValues(type, distinct);
    }
    metadata.setData_page_offset(chunk.size());
    writePage(
        new PageHeader(PageType.DATA_PAGE, 0, 0)
            .setData_page_header(
                new DataPageHeader(column.size(), encoding, Encoding.RLE, Encoding.RLE)));
    chunk.writeTo(out);
    if (PhysicalTypes.of(type) == Type.INT64 && distinct.size() > 0) {
      metadata.setStatistics(statistics((LongColumn) distinct));
    }
    return metadata
        .setType(PhysicalTypes.of(type))
        .setEncodings(Stream.of(Encoding.PLAIN, Encoding.RLE, encoding).distinct().toList())
        .setPath_in_schema(List.of(field.name()))
        .setCodec(CompressionCodec.ZSTD)
        .setNum_values(column.size())
        .setTotal_uncompressed_size(uncompressedBytes)
        .setTotal_compressed_size(chunk.size());
  }

  /** The column as coded, with at least one entry that is not NULL, or else as plain. */
  private static Column shape(ColumnType type, Column column) {
    if (type.equals(ColumnType.BOOLEAN)) {
      return column.plain();
    }
    Column shaped = column instanceof LongColumn longs ? codedByRange(longs) : column;
    if (shaped instanceof CodedColumn coded) {
      CodedColumn trimmed = coded.trimmed();
      return withoutNulls(trimmed.dictionary()).size() == 0 ? trimmed.plain() : trimmed;
    }
    return shaped;
  }

  /** Codes longs that lie close together by their distance from the least, which needs no hash. */
  private static Column codedByRange(LongColumn column) {
    long[] values = column.values();
    long least = values[0];
    long greatest = values[0];
    for (int row = 0; row < column.size(); row++) {
      least = Math.min(least, values[row]);
      greatest = Math.max(greatest, values[row]);
    }
    if (Long.compareUnsigned(greatest - least, Math.min(MAX_CODED_RANGE, column.size() * 2L))
        >= 0) {
      return column;
    }
    int range = (int) (greatest - least + 1);
    LongColumn.Builder entries = new LongColumn.Builder(range + 1);
    for (int entry = 0; entry < range; entry++) {
      entries.add(least + entry);
    }
    entries.addNull();
    int[] codes = new int[column.size()];
    for (int row = 0; row < codes.length; row++) {
      codes[row] = column.isNull(row) ? range : (int) (values[row] - least);
    }
    return new CodedColumn(codes.length, codes, entries.build());
  }

  private static PlainColumn withoutNulls(PlainColumn column) {
    boolean[] nulls = column.nulls();
    return nulls == null ? column : column.take(present(nulls, column.size()));
  }

  private static Selection present(boolean[] nulls, int size) {
    int[] rows = new int[size];
    int count = 0;
    for (int row = 0; row < size; row++) {
      rows[count] = row;
      count += nulls[row] ? 0 : 1;
    }
    return new Selection(rows, count);
  }

  private void writeCodes(CodedColumn column, int entries) {
    boolean[] nullEntries = column.dictionary().nulls();
    boolean[] nulls = new Selection(column.codes(), column.size()).gatherNulls(nullEntries);
    Runs.writePresence(column.size(), nulls, page);
    if (nulls == null || nullEntries == null) {
      Runs.writeCodes(column.codes(), column.size(), entries, page);
      return;
    }
    int[] renumbered = new int[column.dictionary().size()];
    for (int entry = 1; entry < renumbered.length; entry++) {
      renumbered[entry] = renumbered[entry - 1] + (nullEntries[entry - 1] ? 0 : 1);
    }
    int[] codes = present(nulls, column.size()).gather(column.codes());
    Runs.writeCodes(
        new Selection(codes, codes.length).gather(renumbered), codes.length, entries, page);
  }

  private Encoding writeValues(ColumnType type, PlainColumn values) {
    if (values instanceof BytesColumn bytes
        && values.size() > 0
        && type.kind() != ColumnType.Kind.DECIMAL) {
      Runs.writeLengths(bytes, page);
      page.write(bytes.data(), bytes.offsets()[0], bytes.offsets()[bytes.size()]);
      return Encoding.DELTA_LENGTH_BYTE_ARRAY;
    }
    PhysicalTypes.writePlain(type, values, page);
    return Encoding.PLAIN;
  }

  private void writePage(PageHeader header) throws IOException {
    compressed = ByteArrays.grow(compressed, Math.toIntExact(Zstd.compressBound(page.size())), 0);
    int length =
        compressor.compressByteArray(
            compressed, 0, compressed.length, page.array(), 0, page.size());
    int start = chunk.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(page.size())
            .setCompressed_page_size(length)
            .setCrc(ParquetFile.checksum(compressed, 0, length)),
        chunk);
    uncompressedBytes += chunk.size() - start + page.size();
    chunk.write(compressed, 0, length);
    page.truncate(0);
  }

  private static Statistics statistics(LongColumn values) {
    LongSummaryStatistics range =
        Arrays.stream(values.values(), 0, values.size()).summaryStatistics();
    return new Statistics()
        .setMin_value(littleEndian(range.getMin()))
        .setMax_value(littleEndian(range.getMax()));
  }

  private static byte[] littleEndian(long value) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }

  @Override
  public void close() {
    compressor.close();
  }
}
