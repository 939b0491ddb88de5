package io.tidecube.refresh;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.cuboid.TimeLevel;
import java.io.Serializable;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** The times {@code [from, to)}, in microseconds. An open end is the least or greatest long. */
public record Span(long from, long to) implements Serializable {
  static long dayOf(long time, Cube cube) {
    return time == Long.MIN_VALUE ? time : TimeLevel.DAY.floor(time, cube.time().zone());
  }

  /** Sets from and to, with null for an open end. */
  public ObjectNode writeTo(ObjectNode json, Cube cube) {
    return json.put("from", text(from, cube)).put("to", text(to, cube));
  }

  private static @Nullable String text(long time, Cube cube) {
    return time == Long.MIN_VALUE || time == Long.MAX_VALUE || !cube.time().declared()
        ? null
        : DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
            ColumnType.instant(time).atZone(cube.time().zone()));
  }
}
