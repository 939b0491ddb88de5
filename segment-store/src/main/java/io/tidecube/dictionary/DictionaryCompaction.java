package io.tidecube.dictionary;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Field;
import java.util.List;

/** Merges a dictionary's files in tiers, so that they stay few and a value is seldom rewritten. */
public final class DictionaryCompaction {
  static final int MIN_INPUTS = 12;
  static final int MAX_INPUTS = 32;

  /** A merge makes the file of each of its values at least this many times larger. */
  private static final int GROWTH = 3;

  private DictionaryCompaction() {}

  /** Merges until nothing is due. It is safe beside additions, and beside itself. */
  public static void run(Catalog catalog, Writer writer, Field field) {
    for (List<DictionaryFile> inputs =
            due(catalog.dictionaries().files(writer.cubeUuid(), field.id()));
        !inputs.isEmpty();
        inputs = due(catalog.dictionaries().files(writer.cubeUuid(), field.id()))) {
      DictionaryFile merged = merge(catalog, writer, field, inputs);
      if (!catalog.dictionaries().replace(writer, field.id(), inputs, merged)) {
        catalog.files().delete(merged.file().path());
      }
    }
  }

  /** The oldest stretch of neighbours that is long enough, and has no dominant file. */
  static List<DictionaryFile> due(List<DictionaryFile> files) {
    long[] sizes = files.stream().mapToLong(DictionaryFile::values).toArray();
    for (int from = 0; from + MIN_INPUTS <= sizes.length; from++) {
      long total = 0;
      long largest = 0;
      int best = from;
      for (int to = from + 1; to <= Math.min(sizes.length, from + MAX_INPUTS); to++) {
        total += sizes[to - 1];
        largest = Math.max(largest, sizes[to - 1]);
        best = to - from >= MIN_INPUTS && total >= largest * GROWTH ? to : best;
      }
      if (best > from) {
        return files.subList(from, best);
      }
    }
    return List.of();
  }

  private static DictionaryFile merge(
      Catalog catalog, Writer writer, Field field, List<DictionaryFile> inputs) {
    List<RunReader> readers =
        inputs.stream().map(input -> new RunReader(catalog.files(), input, field.type())).toList();
    try (RunWriter out = new RunWriter(catalog.sink(writer), field.type())) {
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        for (RunReader reader : readers) {
          reader.read(shard, 0, out::add);
        }
      }
      return out.finish();
    }
  }
}
