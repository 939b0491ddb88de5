package io.tidecube.postgres;

import io.tidecube.sql.SqlColumn;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement gave.
 *
 * @param columns null for a statement that gives no rows
 * @param zone the zone in which to show times
 */
record Outcome(String tag, @Nullable List<SqlColumn> columns, List<Object[]> rows, ZoneId zone) {
  static Outcome of(String tag) {
    return new Outcome(tag, null, List.of(), ZoneOffset.UTC);
  }

  Outcome with(String otherTag, List<Object[]> otherRows) {
    return new Outcome(otherTag, columns, otherRows, zone);
  }

  String completion() {
    return tag.equals("SELECT") || tag.equals("FETCH") ? tag + " " + rows.size() : tag;
  }
}
