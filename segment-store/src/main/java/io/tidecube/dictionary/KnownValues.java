package io.tidecube.dictionary;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The committed values of some shards. Threads search different shards side by side, and go on
 * while one of them commits. Only a thread that holds this object's lock changes a shard.
 */
final class KnownValues {
  private final Catalog catalog;
  private final Writer writer;
  private final Field field;
  private final Shards shards;
  private final int capacity;

  /** By shard, each its own lock. A value's code is its sequence number. */
  private final List<ValueDictionary> known;

  KnownValues(Catalog catalog, Writer writer, Field field, Shards shards, int capacity) {
    this.catalog = catalog;
    this.writer = writer;
    this.field = field;
    this.shards = shards;
    this.capacity = capacity;
    known = Stream.generate(() -> ValueDictionary.of(field.type())).limit(Shards.COUNT).toList();
    catchUp();
  }

  /** The id of each row, which is negative if its value has none, and 0 for NULL. */
  long[] find(PlainColumn values) {
    long[] ids = new long[values.size()];
    List<Selection> byShard = Selection.split(Shards.of(values), Shards.COUNT);
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      Selection rows = byShard.get(shard);
      if (rows.count() > 0) {
        note(shard, rows, search(shard, values, rows), ids);
      }
    }
    return ids;
  }

  private int[] search(int shard, PlainColumn values, Selection rows) {
    if (!shards.contains(shard)) {
      throw new IllegalArgumentException("Shard " + shard + " is not among " + shards);
    }
    synchronized (known.get(shard)) {
      return known.get(shard).find(values, rows);
    }
  }

  private static void note(int shard, Selection rows, int[] sequences, long[] ids) {
    for (int i = 0; i < sequences.length; i++) {
      ids[rows.row(i)] = Shards.id(shard, sequences[i]);
    }
  }

  /** Commits those of some distinct values that are still new, and gives the ids of all. */
  synchronized long[] add(PlainColumn values) {
    List<Selection> byShard = Selection.split(Shards.of(values), Shards.COUNT);
    while (!append(values, unknown(values, byShard))) {
      if (!catchUp()) {
        throw damaged("its files do not add up to its size");
      }
    }
    long[] ids = new long[values.size()];
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      note(shard, byShard.get(shard), remember(shard, values, byShard.get(shard)), ids);
    }
    return ids;
  }

  private List<Selection> unknown(PlainColumn values, List<Selection> byShard) {
    List<Selection> missing = new ArrayList<>();
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      Selection rows = byShard.get(shard);
      int[] absent = rows.count() == 0 ? new int[0] : search(shard, values, rows);
      int count = 0;
      for (int i = 0; i < absent.length; i++) {
        if (absent[i] < 0) {
          absent[count++] = rows.row(i);
        }
      }
      missing.add(new Selection(absent, count));
    }
    return missing;
  }

  /** Commits values at the ends of their shards, unless another writer has moved one of those. */
  private boolean append(PlainColumn values, List<Selection> byShard) {
    if (byShard.stream().allMatch(rows -> rows.count() == 0)) {
      return true;
    }
    DictionaryFile added;
    try (RunWriter file = new RunWriter(catalog.sink(writer), field.type())) {
      for (int shard = 0; shard < Shards.COUNT; shard++) {
        Selection rows = byShard.get(shard);
        if (rows.count() > capacity - known.get(shard).size()) {
          throw full();
        }
        if (rows.count() > 0) {
          file.add(shard, known.get(shard).size(), values, rows);
        }
      }
      added = file.finish();
    }
    boolean won = catalog.dictionaries().append(writer, field.id(), added);
    if (!won) {
      catalog.files().delete(added.file().path());
    }
    return won;
  }

  /** Reads what has been committed since the last time, and tells whether there was anything. */
  private boolean catchUp() {
    long before = size();
    for (DictionaryFile file : catalog.dictionaries().files(writer.cubeUuid(), field.id())) {
      RunReader reader = new RunReader(catalog.files(), file, field.type());
      for (int shard = shards.from(); shard < shards.to(); shard++) {
        reader.read(shard, known.get(shard).size(), this::learn);
      }
    }
    return size() > before;
  }

  private void learn(int shard, int from, PlainColumn values, Selection rows) {
    int[] sequences = remember(shard, values, rows);
    for (int i = 0; i < sequences.length; i++) {
      if (sequences[i] != from + i) {
        throw damaged("a value is missing from shard " + shard + ", or is there twice");
      }
    }
  }

  private int[] remember(int shard, PlainColumn values, Selection rows) {
    synchronized (known.get(shard)) {
      return known.get(shard).codesOf(values, rows);
    }
  }

  synchronized long size() {
    return known.stream().mapToLong(ValueDictionary::size).sum();
  }

  private TidecubeException full() {
    return new TidecubeException(
        ErrorCode.LIMIT_EXCEEDED,
        "Column %s has more distinct values than count_distinct can number, which is about %s. Use approx_count_distinct for it, in a new cube."
            .formatted(field, (long) capacity * Shards.COUNT));
  }

  private TidecubeException damaged(String how) {
    return new TidecubeException(
        ErrorCode.CORRUPT_DATA,
        "The dictionary of "
            + field
            + " is damaged: "
            + how
            + ". Restore the store from a backup.");
  }
}
