package io.tidecube.parquet;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.ByteReader;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/**
 * A file that {@link ParquetWriter} wrote. It holds only the footer, and is thread-safe. A missing
 * or damaged file fails with {@link ErrorCode#CORRUPT_DATA}, by name.
 */
public final class ParquetFile {
  static final int TAIL_BYTES = 8;

  private final FileStore files;
  private final StoredFile file;
  private final List<RowGroup> rowGroups;

  public ParquetFile(FileStore files, StoredFile file) {
    this.files = files;
    this.file = file;
    try {
      rowGroups =
          Util.readFileMetaData(new ByteArrayInputStream(orAfresh(this::footer))).getRow_groups();
    } catch (IOException failure) {
      throw damaged(failure);
    }
  }

  public int rowGroups() {
    return rowGroups.size();
  }

  public int rows(int rowGroup) {
    return (int) rowGroups.get(rowGroup).getNum_rows();
  }

  /** The size of a row group's pages before compression. */
  public long uncompressedBytes(int rowGroup) {
    return rowGroups.get(rowGroup).getTotal_byte_size();
  }

  /** Whether a 64-bit column is all NULL. */
  public boolean isAllNull(int rowGroup, int column) {
    return !chunk(rowGroup, column).isSetStatistics();
  }

  /** The least value of a 64-bit column that is not all NULL. */
  public long min(int rowGroup, int column) {
    return new ByteReader(chunk(rowGroup, column).getStatistics().getMin_value(), 0)
        .readFixed(Long.BYTES);
  }

  public long max(int rowGroup, int column) {
    return new ByteReader(chunk(rowGroup, column).getStatistics().getMax_value(), 0)
        .readFixed(Long.BYTES);
  }

  public Column read(int rowGroup, int column, ColumnType type) {
    try {
      byte[] bytes = bytesOf(chunk(rowGroup, column));
      try {
        return ChunkReader.read(type, rows(rowGroup), bytes);
      } catch (RuntimeException malformed) {
        throw new IOException("a page cannot be decoded", malformed);
      }
    } catch (IOException failure) {
      throw damaged(failure);
    }
  }

  /** Reads and checks every byte of the file, and decodes none. */
  public void check() {
    checkInto(bytes -> {});
  }

  /** Gives the whole file in order, a row group at a time, and no byte before it is checked. */
  public void checkInto(Consumer<byte[]> sink) {
    try {
      sink.accept(expect(0, ParquetWriter.MAGIC));
      for (RowGroup group : rowGroups) {
        List<ColumnMetaData> chunks =
            group.getColumns().stream().map(ColumnChunk::getMeta_data).toList();
        long first = start(chunks.get(0));
        long length = chunks.stream().mapToLong(ColumnMetaData::getTotal_compressed_size).sum();
        byte[] bytes = read(first, Math.toIntExact(length));
        for (ColumnMetaData chunk : chunks) {
          check(chunk, bytes, (int) (start(chunk) - first));
        }
        sink.accept(bytes);
      }
      sink.accept(footer());
      sink.accept(expect(file.bytes() - TAIL_BYTES, tail(file.footerBytes())));
    } catch (IOException failure) {
      throw damaged(failure);
    }
  }

  private byte[] expect(long offset, byte[] expected) throws IOException {
    byte[] bytes = read(offset, expected.length);
    if (!Arrays.equals(bytes, expected)) {
      throw new IOException("it does not begin and end as a Parquet file does");
    }
    return bytes;
  }

  private byte[] footer() throws IOException {
    byte[] footer = read(file.bytes() - TAIL_BYTES - file.footerBytes(), file.footerBytes());
    if (checksum(footer, 0, footer.length) != file.footerChecksum()) {
      throw new IOException("its footer does not match its checksum");
    }
    return footer;
  }

  /** Copies a chunk as it is, and describes it as if it began a file. */
  ColumnMetaData copyChunk(int rowGroup, int column, OutputStream out) throws IOException {
    ColumnMetaData chunk = chunk(rowGroup, column);
    byte[] bytes;
    try {
      bytes = bytesOf(chunk);
    } catch (IOException failure) {
      throw damaged(failure);
    }
    out.write(bytes);
    return moved(chunk.deepCopy(), -start(chunk));
  }

  static ColumnMetaData moved(ColumnMetaData chunk, long distance) {
    if (chunk.isSetDictionary_page_offset()) {
      chunk.setDictionary_page_offset(chunk.getDictionary_page_offset() + distance);
    }
    return chunk.setData_page_offset(chunk.getData_page_offset() + distance);
  }

  static int checksum(byte[] bytes, int offset, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  private ColumnMetaData chunk(int rowGroup, int column) {
    return rowGroups.get(rowGroup).getColumns().get(column).getMeta_data();
  }

  private static long start(ColumnMetaData chunk) {
    return chunk.isSetDictionary_page_offset()
        ? chunk.getDictionary_page_offset()
        : chunk.getData_page_offset();
  }

  private byte[] bytesOf(ColumnMetaData chunk) throws IOException {
    return orAfresh(
        () -> {
          byte[] bytes = read(start(chunk), Math.toIntExact(chunk.getTotal_compressed_size()));
          check(chunk, bytes, 0);
          return bytes;
        });
  }

  private interface CheckedRead {
    byte[] run() throws IOException;
  }

  /** A cache may hold damage that has since been repaired, so a failure gets a second look. */
  private byte[] orAfresh(CheckedRead read) throws IOException {
    try {
      return read.run();
    } catch (IOException perhapsStale) {
      files.forget(file.path());
      return read.run();
    }
  }

  private static void check(ColumnMetaData chunk, byte[] bytes, int offset) throws IOException {
    int actual = checksum(bytes, offset, Math.toIntExact(chunk.getTotal_compressed_size()));
    if (!checksumEntry(actual).equals(chunk.getKey_value_metadata())) {
      throw new IOException("a column does not match its checksum");
    }
  }

  /**
   * How the footer holds the CRC-32 of a whole chunk. A page's own covers no header, and would pass
   * in another file of the same shape.
   */
  static List<KeyValue> checksumEntry(int checksum) {
    return List.of(new KeyValue("crc").setValue(Integer.toHexString(checksum)));
  }

  static byte[] tail(int footerBytes) {
    return ByteBuffer.allocate(TAIL_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(footerBytes)
        .put(ParquetWriter.MAGIC)
        .array();
  }

  private byte[] read(long offset, int length) throws IOException {
    try {
      return files.read(file.path(), offset, length);
    } catch (UncheckedIOException failure) {
      throw requireNonNull(failure.getCause());
    }
  }

  private TidecubeException damaged(IOException cause) {
    files.forget(file.path());
    String reason = cause instanceof EOFException ? "it is cut short" : cause.getMessage();
    return new TidecubeException(
        ErrorCode.CORRUPT_DATA,
        "The stored file "
            + file.path()
            + " cannot be read: "
            + reason
            + ". Check the storage, and run: tidecube verify",
        cause);
  }
}
