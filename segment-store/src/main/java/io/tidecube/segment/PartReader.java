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
  private static final int MAX_REMEMBERED_CHUNKS = 10_000;
  private static final int LARGE_COLUMN_BYTES = 512 << 10;

  private record ChunkKey(RowGroup.Id rowGroup, int column) {}

  private final FileStore files;
  private final @Nullable Cache<ChunkKey, @Nullable Column> columns;
  private final Cache<StoredFile, ParquetFile> footers;
  private final Cache<ChunkKey, Boolean> decodedBefore =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_REMEMBERED_CHUNKS).build();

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

  /**
   * A large column is kept only once it is decoded a second time. Keeping all that a single large
   * scan reads would push hot columns out, and have the garbage collector copy every byte.
   */
  Column cached(RowGroup.Id rowGroup, int column, Supplier<Column> decode) {
    if (columns == null) {
      return decode.get();
    }
    Column[] decoded = new Column[1];
    Column kept =
        columns.get(
            new ChunkKey(rowGroup, column),
            key -> {
              decoded[0] = decode.get();
              boolean keep =
                  decoded[0].retainedBytes() <= LARGE_COLUMN_BYTES
                      || decodedBefore.asMap().putIfAbsent(key, true) != null;
              return keep ? decoded[0] : null;
            });
    return kept == null ? decoded[0] : kept;
  }
}
