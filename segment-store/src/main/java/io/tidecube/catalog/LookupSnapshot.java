package io.tidecube.catalog;

import io.tidecube.column.Field;
import io.tidecube.cube.FlatTable;
import io.tidecube.cube.Lookup;
import io.tidecube.lookup.ColumnHistory;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.LookupUse;
import io.tidecube.segment.Segment;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One lookup at one moment. Its file stays readable for {@link CommittedFiles#GRACE} after it is
 * replaced.
 *
 * @param pending a changed definition, which takes effect with the next rows
 * @param version counts the loads of its rows
 * @param file null until the first load
 * @param history by column name
 */
public record LookupSnapshot(
    String uuid,
    Lookup lookup,
    @Nullable Lookup pending,
    long version,
    int rows,
    @Nullable StoredFile file,
    @Nullable Instant loadedAt,
    Map<String, ColumnHistory> history) {

  public String name() {
    return lookup.name();
  }

  /** The definition that the next rows must fit. */
  public Lookup next() {
    return pending == null ? lookup : pending;
  }

  /** Names, in a {@link Lineage}, the filling of a cube's field by a join to this lookup. */
  public String mapping(Field field, FlatTable.Join join) {
    return field.id()
        + "="
        + uuid
        + "."
        + join.column().toLowerCase(Locale.ROOT)
        + join.by().stream().map(Field::id).toList();
  }

  /** The history of the column that a join copies, once there are rows. */
  public Optional<ColumnHistory> historyOf(FlatTable.Join join) {
    return lookup.column(join.column()).map(column -> history.get(column.name()));
  }

  /** Whether a segment's field holds, for each of its events, what the join would give now. */
  public boolean isCurrentIn(Segment segment, Field field, FlatTable.Join join) {
    LookupUse use = segment.lineage().lookups().get(mapping(field, join));
    return use != null && historyOf(join).filter(column -> column.stillHolds(use)).isPresent();
  }

  LookupSnapshot defined(Lookup current, @Nullable Lookup later) {
    return new LookupSnapshot(uuid, current, later, version, rows, file, loadedAt, history);
  }
}
