package io.tidecube.column;

import java.io.Serializable;

/**
 * A column of a cube's events. The id is permanent: it is never given to another column, nor kept
 * when the type changes. The time column has id {@link #TIME_ID}.
 */
public record Field(int id, String name, ColumnType type) implements Serializable {
  public static final int TIME_ID = 0;

  @Override
  public String toString() {
    return name;
  }
}
