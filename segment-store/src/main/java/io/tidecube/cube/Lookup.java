package io.tidecube.cube;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A valid lookup definition. A column's id is its position.
 *
 * @param json the lookup file as it was applied, in JSON
 */
public record Lookup(String name, List<Field> columns, List<Field> key, String json)
    implements Serializable {

  /** The column of a name, in any letter case. */
  public Optional<Field> column(String column) {
    return columns.stream().filter(field -> field.name().equalsIgnoreCase(column)).findFirst();
  }

  /** Whether the two differ at most in how their files were written. */
  public boolean meansTheSameAs(Lookup other) {
    return name.equals(other.name) && columns.equals(other.columns) && key.equals(other.key);
  }

  /** Whether values of these types can be sought in the key. */
  public boolean isKeyedBy(List<Field> by) {
    return by.size() == key.size()
        && IntStream.range(0, by.size())
            .allMatch(i -> widened(by.get(i).type()).equals(widened(key.get(i).type())));
  }

  private static ColumnType widened(ColumnType type) {
    return type.equals(ColumnType.INTEGER) ? ColumnType.BIGINT : type;
  }
}
