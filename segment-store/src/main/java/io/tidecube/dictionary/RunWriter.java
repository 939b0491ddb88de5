package io.tidecube.dictionary;

import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.DictionaryFile.Run;
import io.tidecube.column.Batch;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnBuilder;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.parquet.ParquetWriter;
import io.tidecube.segment.FileSink;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Writes one {@link DictionaryFile}. Values come by shard, and in sequence within each. */
final class RunWriter implements AutoCloseable {
  static final int VALUE_COLUMN = 1;

  private static final Field SHARD = new Field(-1, "shard", ColumnType.INTEGER);
  private static final int MAX_BUFFERED_BYTES = 2 << 20;

  private final ColumnType type;
  private final ParquetWriter file;
  private final List<Run> runs = new ArrayList<>();
  private final IntArrayList shards = new IntArrayList();
  private ColumnBuilder values;
  private long bufferedBytes;

  RunWriter(FileSink sink, ColumnType type) {
    this.type = type;
    file = sink.newFile(List.of(SHARD, new Field(-1, "value", type)));
    values = ColumnBuilder.of(type);
  }

  /** Appends values whose sequence numbers start at {@code from}. */
  void add(int shard, int from, PlainColumn column, Selection rows) {
    Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
    if (last == null || last.shard() < shard) {
      runs.add(new Run(shard, from, from + rows.count()));
    } else if (last.shard() == shard && last.to() == from) {
      runs.set(runs.size() - 1, new Run(shard, last.from(), from + rows.count()));
    } else {
      throw new IllegalArgumentException(
          "Value " + from + " of shard " + shard + " follows " + last);
    }
    for (int i = 0; i < rows.count(); i++) {
      shards.add(shard);
      add(column, rows.row(i));
      if (bufferedBytes >= MAX_BUFFERED_BYTES) {
        flush();
      }
    }
  }

  private void add(PlainColumn column, int row) {
    bufferedBytes += 2 * Long.BYTES;
    if (column instanceof BytesColumn bytes) {
      ((BytesColumn.Builder) values)
          .add(bytes.data(), bytes.offsets()[row], bytes.offsets()[row + 1]);
      bufferedBytes += bytes.length(row);
    } else {
      ((LongColumn.Builder) values).add(((LongColumn) column).values()[row]);
    }
  }

  private void flush() {
    LongColumn numbers = new LongColumn(LongStream.range(0, Shards.COUNT).toArray());
    Column shard = new CodedColumn(shards.size(), shards.toIntArray(), numbers);
    file.write(new Batch(shards.size(), List.of(shard, values.build())));
    shards.clear();
    values = ColumnBuilder.of(type);
    bufferedBytes = 0;
  }

  DictionaryFile finish() {
    flush();
    return new DictionaryFile(file.finish(), List.copyOf(runs));
  }

  @Override
  public void close() {
    file.close();
  }
}
