package io.tidecube.cube;

import static java.util.Objects.requireNonNull;

import io.tidecube.column.Field;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What ingestion adds to a cube's events, and which of them it keeps.
 *
 * @param columns each comes after those that it reads
 */
public record FlatTable(List<Derived> columns, @Nullable Formula filter) implements Serializable {

  /** A SQL expression, and the fields that it reads. */
  public record Formula(String sql, List<Field> inputs) implements Serializable {}

  /** A column of a lookup, in the row whose key equals some of the event's fields. */
  public record Join(String lookup, String column, List<Field> by) implements Serializable {}

  /** A column that is not read from the record. It has either a formula or a join. */
  public record Derived(Field field, @Nullable Formula formula, @Nullable Join join)
      implements Serializable {

    public List<Field> inputs() {
      return formula != null ? formula.inputs() : requireNonNull(join).by();
    }
  }

  public Optional<Derived> derivationOf(Field field) {
    return columns.stream().filter(column -> column.field.equals(field)).findFirst();
  }

  /** The join of each lookup column. */
  public Map<Field, Join> joins() {
    Map<Field, Join> joins = new LinkedHashMap<>();
    for (Derived column : columns) {
      if (column.join != null) {
        joins.put(column.field, column.join);
      }
    }
    return joins;
  }
}
