package io.tidecube.segment;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.column.Column;
import io.tidecube.files.FileStore;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.StoredFile;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads parts, keeping hot footers and decoded columns within a memory budget. Thread-safe. */
public final class PartReader {
  private static final int ENTRY_OVERHEAD_BYTES = 256;
  private static final int FOOTER_EXPANSION = 12;
  private static final int MAX_GLANCED_CHUNKS = 10_000;

  private record ChunkKey(RowGroup.Id rowGroup, int column) {}

  private final FileStore files;
  private final @Nullable Cache<ChunkKey, Column> columns;
  private final Cache<StoredFile, ParquetFile> footers;
  private final Cache<ChunkKey, Boolean> glanced =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_GLANCED_CHUNKS).build();

  /** With a budget of 0 nothing is kept, which suits reading each file once. */
  public PartReader(FileStore files, long cacheBytes) {
    this.files = files;
    columns =
        cacheBytes == 0
            ? null
            : Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(cacheBytes)
                .<ChunkKey, Column>weigher(
                    (key, column) ->
                        (int)
                            Math.min(
                                Integer.MAX_VALUE, column.retainedBytes() + ENTRY_OVERHEAD_BYTES))
                .expireAfterAccess(Duration.ofMinutes(10))
                .build();
    footers =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(cacheBytes / 16)
            .<StoredFile, ParquetFile>weigher(
                (file, footer) -> file.footerBytes() * FOOTER_EXPANSION)
            .build();
  }

  public List<RowGroup> rowGroups(Part part) {
    ParquetFile file = footers.get(part.file(), stored -> new ParquetFile(files, stored));
    return IntStream.range(0, file.rowGroups())
        .mapToObj(index -> new RowGroup(this, part, file, index))
        .toList();
  }

  Column cached(RowGroup.Id rowGroup, int column, boolean glancing, Supplier<Column> decode) {
    if (columns == null) {
      return decode.get();
    }
    ChunkKey key = new ChunkKey(rowGroup, column);
    Column known = columns.getIfPresent(key);
    if (known != null) {
      return known;
    }
    return (glancing && glanced.asMap().putIfAbsent(key, true) == null)
        ? decode.get()
        : columns.get(key, unused -> decode.get());
  }
}
