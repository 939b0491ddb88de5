package io.tidecube.lookup;

import io.tidecube.column.Batch;
import io.tidecube.column.BytesDictionary;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnBuilder;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.cube.Lookup;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.ParquetWriter;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.FileSink;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All the rows of one version of a lookup, with an index of their keys. Immutable. */
public final class LookupRows {
  public static final int MAX_ROWS = 5_000_000;
  public static final long MAX_BYTES = 256 << 20;

  private final Lookup lookup;
  private final List<PlainColumn> columns;

  /** Keys are unique and entered in order, so a key's code is its row. */
  private final BytesDictionary index = new BytesDictionary();

  /** Told of a row whose key an earlier one has. */
  public interface Duplicates {
    /** Both rows are counted from 0. */
    RuntimeException refuse(int row, int earlier);
  }

  /** Takes a column for each of the lookup's. No key may be NULL. */
  public LookupRows(Lookup lookup, List<PlainColumn> columns, Duplicates duplicates) {
    this.lookup = lookup;
    this.columns = List.copyOf(columns);
    RowKey key = new RowKey();
    for (int row = 0; row < size(); row++) {
      int code = keyOf(row, key).enter(index);
      if (code != row) {
        throw duplicates.refuse(row, code);
      }
    }
  }

  public static LookupRows read(Lookup lookup, FileStore files, StoredFile stored) {
    ParquetFile file = new ParquetFile(files, stored);
    List<PlainColumn> columns = new ArrayList<>();
    for (Field field : lookup.columns()) {
      ColumnBuilder builder = ColumnBuilder.of(field.type());
      for (int group = 0; group < file.rowGroups(); group++) {
        Column part = file.read(group, field.id(), field.type());
        for (int row = 0; row < part.size(); row++) {
          builder.addBoxed(field.type(), part.box(field.type(), row));
        }
      }
      columns.add(builder.build());
    }
    return new LookupRows(
        lookup,
        columns,
        (row, earlier) ->
            new TidecubeException(
                ErrorCode.CORRUPT_DATA, stored.path() + " repeats a key. Load the lookup again."));
  }

  public StoredFile write(FileSink sink) {
    try (ParquetWriter writer = sink.newFile(lookup.columns())) {
      writer.write(new Batch(size(), List.copyOf(columns)));
      return writer.finish();
    }
  }

  public Lookup lookup() {
    return lookup;
  }

  public int size() {
    return columns.get(0).size();
  }

  public PlainColumn column(Field field) {
    return columns.get(field.id());
  }

  /** The row with a key, or -1. */
  public int find(RowKey key) {
    return key.findIn(index);
  }

  /** A row's values, boxed. */
  public @Nullable Object[] box(int row) {
    @Nullable Object[] values = new Object[columns.size()];
    for (Field field : lookup.columns()) {
      values[field.id()] = column(field).box(field.type(), row);
    }
    return values;
  }

  /** For each row, the row of another version that has its key, or -1. */
  int[] rowsIn(LookupRows other) {
    RowKey key = new RowKey();
    return IntStream.range(0, size()).map(row -> other.find(keyOf(row, key))).toArray();
  }

  private RowKey keyOf(int row, RowKey key) {
    key.clear();
    for (Field field : lookup.key()) {
      key.add(column(field), row);
    }
    return key;
  }
}
