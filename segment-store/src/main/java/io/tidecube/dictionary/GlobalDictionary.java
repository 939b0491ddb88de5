package io.tidecube.dictionary;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;

/**
 * One thread's view of some shards of a column's dictionary, which are held in memory. Any number
 * of them may add to the same shards at once, in any process: whoever commits first gives a value
 * its id.
 *
 * <p>Memory only ever holds what the catalog has confirmed, so {@link #commit} may be tried again
 * after any failure.
 */
public final class GlobalDictionary {
  private final KnownValues known;
  private final Field field;
  private Additions additions;

  /** Reads the shards. */
  public GlobalDictionary(Catalog catalog, Writer writer, Field field, Shards shards) {
    this(new KnownValues(catalog, writer, field, shards, Shards.CAPACITY), field);
  }

  GlobalDictionary(KnownValues known, Field field) {
    this.known = known;
    this.field = field;
    additions = new Additions(field.type());
  }

  /** A view for another thread, which shares the committed values and their memory. */
  public GlobalDictionary share() {
    return new GlobalDictionary(known, field);
  }

  /** Finds the ids of values, each of which is NULL or in these shards. New ones await a commit. */
  public PendingIds lookUp(Column column) {
    PlainColumn values = column.plain();
    long[] ids = known.find(values);
    int[] rows = new int[ids.length];
    int count = 0;
    for (int row = 0; row < ids.length; row++) {
      rows[count] = row;
      count += (int) (ids[row] >>> 63);
    }
    int[] codes = additions.values.codesOf(values, new Selection(rows, count));
    for (int i = 0; i < count; i++) {
      ids[rows[i]] = ~codes[i];
    }
    return new PendingIds(ids, values.nulls(), count > 0 ? additions : null);
  }

  /** Makes every id looked up so far permanent. It writes nothing if no value was new. */
  public void commit() {
    if (additions.values.size() > 0) {
      additions.ids = known.add(additions.values.values());
      additions = new Additions(field.type());
    }
  }

  /** The memory of the values that await a commit. */
  long pendingBytes() {
    return additions.values.retainedBytes();
  }

  /** The committed values that are in memory. */
  public long size() {
    return known.size();
  }
}
