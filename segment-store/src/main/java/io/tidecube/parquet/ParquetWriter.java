package io.tidecube.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.column.Batch;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.files.FileStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * Writes one Parquet file. Closing it without {@link #finish} leaves an unreadable file, which is
 * swept like any other that was never committed.
 */
public final class ParquetWriter implements AutoCloseable {
  public static final int MAX_ROW_GROUP_ROWS = 1 << 17;
  private static final long MAX_ROW_GROUP_BYTES = 4 << 20;
  static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

  private final String path;
  private final List<Field> schema;
  private final CheckedOutputStream out;
  private final ChunkWriter chunks;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private long position;
  private boolean closed;

  /** A field with a negative id is written without one. */
  public ParquetWriter(FileStore files, String path, List<Field> schema) {
    this.path = path;
    this.schema = schema;
    out = new CheckedOutputStream(files.create(path), new CRC32());
    chunks = new ChunkWriter();
  }

  /** Appends rows, as row groups of even and bounded size. */
  public void write(Batch batch) {
    write(batch, 0, batch.size());
  }

  public void write(Batch batch, int from, int to) {
    long rows = (long) to - from;
    long groups = (rows + MAX_ROW_GROUP_ROWS - 1) / MAX_ROW_GROUP_ROWS;
    for (long group = 0; group < groups; group++) {
      writeRange(
          batch, from + (int) (rows * group / groups), from + (int) (rows * (group + 1) / groups));
    }
  }

  private void writeRange(Batch batch, int from, int to) {
    long bytes = 0;
    for (Column column : batch.columns()) {
      bytes +=
          column instanceof BytesColumn values ? values.offsets()[to] - values.offsets()[from] : 0;
    }
    if (bytes > MAX_ROW_GROUP_BYTES && to - from > 1) {
      writeRange(batch, from, (from + to) >>> 1);
      writeRange(batch, (from + to) >>> 1, to);
    } else {
      Batch rows = batch.slice(from, to);
      addRowGroup(
          rows.size(), column -> chunks.write(schema.get(column), rows.column(column), out));
    }
  }

  /** Appends a row group of a file with the same schema, without decoding it. */
  public void copy(ParquetFile source, int rowGroup) {
    addRowGroup(source.rows(rowGroup), column -> source.copyChunk(rowGroup, column, out));
  }

  /** Writes a chunk, and describes it as if it began the file. */
  private interface ChunkSource {
    ColumnMetaData write(int column) throws IOException;
  }

  private void addRowGroup(int rows, ChunkSource source) {
    try {
      begin();
      List<ColumnChunk> columns = new ArrayList<>();
      long uncompressedBytes = 0;
      for (int column = 0; column < schema.size(); column++) {
        out.getChecksum().reset();
        ColumnMetaData chunk = ParquetFile.moved(source.write(column), position);
        chunk.setKey_value_metadata(ParquetFile.checksumEntry((int) out.getChecksum().getValue()));
        columns.add(new ColumnChunk(0).setMeta_data(chunk));
        position += chunk.getTotal_compressed_size();
        uncompressedBytes += chunk.getTotal_uncompressed_size();
      }
      rowGroups.add(new RowGroup(columns, uncompressedBytes, rows));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void begin() throws IOException {
    if (position == 0) {
      out.write(MAGIC);
      position = MAGIC.length;
    }
  }

  public long rows() {
    return rowGroups.stream().mapToLong(RowGroup::getNum_rows).sum();
  }

  /** The compressed size of one column so far. */
  public long bytesOf(int column) {
    return rowGroups.stream()
        .mapToLong(
            group -> group.getColumns().get(column).getMeta_data().getTotal_compressed_size())
        .sum();
  }

  /** Ends the file and makes it durable. */
  public StoredFile finish() {
    List<SchemaElement> elements = new ArrayList<>();
    elements.add(new SchemaElement("schema").setNum_children(schema.size()));
    schema.forEach(field -> elements.addAll(PhysicalTypes.describe(field)));
    FileMetaData metadata =
        new FileMetaData(2, elements, rows(), rowGroups)
            .setCreated_by("tidecube")
            .setColumn_orders(
                Collections.nCopies(schema.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try {
      begin();
      Util.writeFileMetaData(metadata, buffer);
      byte[] footer = buffer.toByteArray();
      out.write(footer);
      out.write(ParquetFile.tail(footer.length));
      close();
      return new StoredFile(
          path,
          position + footer.length + ParquetFile.TAIL_BYTES,
          footer.length,
          ParquetFile.checksum(footer, 0, footer.length));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      try (chunks) {
        out.close();
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }
}
