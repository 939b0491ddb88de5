package io.tidecube.dictionary;

import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.DictionaryFile.Run;
import io.tidecube.column.ColumnType;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.files.FileStore;
import io.tidecube.parquet.ParquetFile;
import org.jspecify.annotations.Nullable;

/** Reads shards from one {@link DictionaryFile}, in ascending order, a row group at a time. */
final class RunReader {
  /** Takes values of one shard, whose sequence numbers start at {@code from}. */
  interface Values {
    void accept(int shard, int from, PlainColumn column, Selection rows);
  }

  private final FileStore files;
  private final DictionaryFile source;
  private final ColumnType type;
  private @Nullable ParquetFile file;
  private int group;
  private long groupStart;
  private @Nullable PlainColumn groupValues;

  RunReader(FileStore files, DictionaryFile source, ColumnType type) {
    this.files = files;
    this.source = source;
    this.type = type;
  }

  /** Gives the file's values of a shard, but for those before a sequence number. */
  void read(int shard, int known, Values values) {
    long runStart = 0;
    for (Run run : source.runs()) {
      for (int next = Math.max(run.from(), known); run.shard() == shard && next < run.to(); ) {
        long row = runStart + next - run.from();
        PlainColumn column = groupWith(row);
        int first = (int) (row - groupStart);
        int count = Math.min(run.to() - next, column.size() - first);
        values.accept(shard, next, column, Selection.range(first, first + count));
        next += count;
      }
      runStart += run.to() - run.from();
    }
  }

  private PlainColumn groupWith(long row) {
    if (file == null) {
      file = new ParquetFile(files, source.file());
    }
    while (row >= groupStart + file.rows(group)) {
      groupStart += file.rows(group++);
      groupValues = null;
    }
    if (groupValues == null) {
      groupValues = file.read(group, RunWriter.VALUE_COLUMN, type).plain();
    }
    return groupValues;
  }
}
