package io.tidecube.dictionary;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some shards of one column's dictionary, held in memory by one thread. Any number of them may add
 * to the same shards at once, in any process: whoever commits first gives a value its id.
 *
 * <p>Memory only ever holds what the catalog has confirmed, so {@link #commit} may be tried again
 * after any failure.
 */
public final class GlobalDictionary {
  private final Catalog catalog;
  private final Writer writer;
  private final Field field;
  private final Shards shards;
  private final int capacity;

  /** A value's code is its sequence number. */
  private final List<ValueDictionary> known;

  private Additions additions;

  /** Reads the shards. */
  public GlobalDictionary(Catalog catalog, Writer writer, Field field, Shards shards) {
    this(catalog, writer, field, shards, Shards.CAPACITY);
  }

  GlobalDictionary(Catalog catalog, Writer writer, Field field, Shards shards, int capacity) {
    this.catalog = catalog;
    this.writer = writer;
    this.field = field;
    this.shards = shards;
    this.capacity = capacity;
    known = Stream.generate(() -> ValueDictionary.of(field.type())).limit(Shards.COUNT).toList();
    additions = new Additions(field.type());
    catchUp();
  }

  /** Finds the ids of values, each of which is NULL or in these shards. New ones await a commit. */
  public PendingIds lookUp(Column column) {
    PlainColumn values = column.plain();
    long[] ids = new long[values.size()];
    boolean anyNew = false;
    List<Selection> byShard = Selection.split(Shards.of(values), Shards.COUNT);
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      Selection rows = byShard.get(shard);
      if (rows.count() == 0) {
        continue;
      }
      if (!shards.contains(shard)) {
        throw new IllegalArgumentException("Shard " + shard + " is not among " + shards);
      }
      int[] sequences = known.get(shard).find(values, rows);
      for (int i = 0; i < sequences.length; i++) {
        int row = rows.row(i);
        if (sequences[i] >= 0) {
          ids[row] = Shards.id(shard, sequences[i]);
        } else {
          ids[row] = ~additions.values.codeOf(values, row);
          anyNew = true;
        }
      }
    }
    return new PendingIds(ids, values.nulls(), anyNew ? additions : null);
  }

  /** Makes every id looked up so far permanent. It writes nothing if no value was new. */
  public void commit() {
    if (additions.values.size() == 0) {
      return;
    }
    PlainColumn values = additions.values.values();
    List<Selection> byShard = Selection.split(Shards.of(values), Shards.COUNT);
    for (List<Selection> missing = byShard; !append(values, missing); ) {
      if (!catchUp()) {
        throw damaged("its files do not add up to its size");
      }
      missing = unknown(values, byShard);
    }
    int[] ids = new int[values.size()];
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      Selection rows = byShard.get(shard);
      int[] sequences = known.get(shard).codesOf(values, rows);
      for (int i = 0; i < sequences.length; i++) {
        ids[rows.row(i)] = Shards.id(shard, sequences[i]);
      }
    }
    additions.ids = ids;
    additions = new Additions(field.type());
  }

  private List<Selection> unknown(PlainColumn values, List<Selection> byShard) {
    List<Selection> missing = new ArrayList<>();
    for (int shard = 0; shard < Shards.COUNT; shard++) {
      Selection rows = byShard.get(shard);
      int[] found = known.get(shard).find(values, rows);
      int[] absent =
          IntStream.range(0, found.length).filter(i -> found[i] < 0).map(rows::row).toArray();
      missing.add(new Selection(absent, absent.length));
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
    for (int i = 0; i < rows.count(); i++) {
      if (known.get(shard).codeOf(values, rows.row(i)) != from + i) {
        throw damaged("a value is missing from shard " + shard + ", or is there twice");
      }
    }
  }

  /** The committed values that are in memory. */
  public long size() {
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
