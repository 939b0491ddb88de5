package io.tidecube.segment;

import io.tidecube.column.Field;
import io.tidecube.files.FileStore;
import io.tidecube.parquet.ParquetWriter;
import java.util.List;
import java.util.UUID;

/**
 * Where one writer puts its files. The prefix names the cube and the writer, so that a sweeper can
 * tell when an uncommitted file has been abandoned.
 */
public record FileSink(FileStore files, String prefix) {
  public ParquetWriter newFile(List<Field> schema) {
    return new ParquetWriter(files, prefix + UUID.randomUUID() + ".parquet", schema);
  }
}
