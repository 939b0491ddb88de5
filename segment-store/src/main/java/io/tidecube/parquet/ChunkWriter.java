package io.tidecube.parquet;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Encodes a column as one chunk: a data page, after a dictionary page where that pays. */
final class ChunkWriter implements AutoCloseable {
  /** Codes of two bytes would take more than the numbers' own {@link Planes}. */
  private static final int MAX_CODED_RANGE = 1 << 8;

  private final Page page = new Page();
  private final ByteArrayOutputStream chunk = new ByteArrayOutputStream();
  private long uncompressedBytes;

  /** Writes a column of at least one row, and describes it as if it began the file. */
  ColumnMetaData write(Field field, Column column, OutputStream out) throws IOException {
    chunk.reset();
    uncompressedBytes = 0;
    ColumnType type = field.type();
    ColumnMetaData metadata = new ColumnMetaData();
    int slots = column.size();
    Encoding encoding;
    if (type.equals(ColumnType.INTS)) {
      slots = IntLists.write((BytesColumn) column.plain(), page);
      encoding = Encoding.BYTE_STREAM_SPLIT;
    } else {
      Column shaped = shape(type, column);
      encoding =
          shaped instanceof CodedColumn coded
              ? writeCoded(type, coded, metadata)
              : writePlain(type, shaped.plain(), metadata);
    }
    metadata.setData_page_offset(chunk.size());
    uncompressedBytes +=
        page.writeTo(
            chunk,
            new PageHeader(PageType.DATA_PAGE, 0, 0)
                .setData_page_header(
                    new DataPageHeader(slots, encoding, Encoding.RLE, Encoding.RLE)));
    chunk.writeTo(out);
    return metadata
        .setType(PhysicalTypes.of(type))
        .setEncodings(Stream.of(Encoding.PLAIN, Encoding.RLE, encoding).distinct().toList())
        .setPath_in_schema(
            PhysicalTypes.describe(field).stream().map(SchemaElement::getName).toList())
        .setCodec(CompressionCodec.ZSTD)
        .setNum_values(slots)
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
      if (Long.compareUnsigned(greatest - least, MAX_CODED_RANGE) >= 0) {
        return column;
      }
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

  private Encoding writeCoded(ColumnType type, CodedColumn column, ColumnMetaData metadata)
      throws IOException {
    boolean[] nullEntries = column.dictionary().nulls();
    boolean[] nulls = new Selection(column.codes(), column.size()).gatherNulls(nullEntries);
    Selection present =
        nulls == null ? Selection.all(column.size()) : present(nulls, column.size());
    Prefixes prefixes = type.equals(ColumnType.VARCHAR) ? Prefixes.of(column, present) : null;
    if (prefixes != null) {
      writeNulls(column.size(), nulls);
      prefixes.write(page);
      return Encoding.DELTA_BYTE_ARRAY;
    }
    PlainColumn distinct = withoutNulls(column.dictionary());
    PhysicalTypes.writePlain(type, distinct, page.out());
    uncompressedBytes +=
        page.writeTo(
            chunk,
            new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
                .setDictionary_page_header(
                    new DictionaryPageHeader(distinct.size(), Encoding.PLAIN)));
    metadata.setDictionary_page_offset(0);
    describeRange(type, distinct, metadata);

    writeNulls(column.size(), nulls);
    int[] codes = column.codes();
    if (nulls != null && nullEntries != null) {
      int[] renumbered = new int[column.dictionary().size()];
      for (int entry = 1; entry < renumbered.length; entry++) {
        renumbered[entry] = renumbered[entry - 1] + (nullEntries[entry - 1] ? 0 : 1);
      }
      codes = new Selection(present.gather(codes), present.count()).gather(renumbered);
    }
    Runs.writeCodes(codes, present.count(), distinct.size(), page.out());
    return Encoding.RLE_DICTIONARY;
  }

  private Encoding writePlain(ColumnType type, PlainColumn column, ColumnMetaData metadata) {
    PlainColumn values = withoutNulls(column);
    writeNulls(column.size(), values.size() == column.size() ? null : column.nulls());
    if (values.size() == 0) {
      return Encoding.PLAIN;
    }
    describeRange(type, values, metadata);
    if (values instanceof BytesColumn bytes && type.kind() != ColumnType.Kind.DECIMAL) {
      Runs.writeLengths(bytes, page.out());
      page.endSection();
      page.out().write(bytes.data(), bytes.offsets()[0], bytes.offsets()[bytes.size()]);
      return Encoding.DELTA_LENGTH_BYTE_ARRAY;
    }
    int width = PhysicalTypes.integerWidth(type);
    if (width > 0) {
      Planes.writeLongs(((LongColumn) values).values(), values.size(), width, page);
      return Encoding.BYTE_STREAM_SPLIT;
    }
    PhysicalTypes.writePlain(type, values, page.out());
    return Encoding.PLAIN;
  }

  private void writeNulls(int rows, boolean @Nullable [] nulls) {
    Runs.writeLevels(rows, nulls, page.out());
    page.endSection();
  }

  /** Takes at least one value, and no NULL. */
  private static void describeRange(ColumnType type, PlainColumn column, ColumnMetaData metadata) {
    if (PhysicalTypes.of(type) == Type.INT64) {
      long[] values = ((LongColumn) column).values();
      long least = values[0];
      long greatest = values[0];
      for (int row = 0; row < column.size(); row++) {
        least = Math.min(least, values[row]);
        greatest = Math.max(greatest, values[row]);
      }
      metadata.setStatistics(
          new Statistics().setMin_value(littleEndian(least)).setMax_value(littleEndian(greatest)));
    }
  }

  private static byte[] littleEndian(long value) {
    return ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();
  }

  @Override
  public void close() {
    page.close();
  }
}
