package io.tidecube.sql.system;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.value.Casts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table of {@code pg_catalog} or {@code information_schema}, as {@code tables.txt} defines it.
 */
public final class SystemTable implements SqlTable {
  static final List<SystemTable> ALL = read();

  private final String schema;
  private final String name;
  private final long oid;
  private final List<SqlColumn> columns = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();
  private final List<@Nullable Object> defaults = new ArrayList<>();

  private SystemTable(String definition) {
    String[] words = definition.trim().split("\\s+", -1);
    schema = words[0].startsWith("pg_") ? "pg_catalog" : "information_schema";
    name = words[0];
    oid = Long.parseLong(words[1]);
    Session session = new Session(ZoneOffset.UTC, Instant.EPOCH);
    for (String column : Arrays.asList(words).subList(2, words.length)) {
      String[] valued = column.split("=", -1);
      String[] typed = valued[0].split(":", -1);
      String typeName = typed.length > 1 ? typed[1] : "text";
      SqlType type = SqlType.named(typeName);
      String implied = typeName.equals("bool") || typeName.equals("oid") ? "0" : null;
      positions.put(typed[0], columns.size());
      columns.add(new SqlColumn(typed[0], type));
      defaults.add(
          type.namesObject()
              ? ObjectNames.NONE
              : Casts.cast(valued.length > 1 ? valued[1] : implied, type, session));
    }
  }

  private static List<SystemTable> read() {
    try {
      String text =
          Resources.toString(Resources.getResource(SystemTable.class, "tables.txt"), UTF_8);
      return Stream.of(text.split("\\R(?=\\S)"))
          .filter(entry -> !entry.startsWith("#"))
          .map(SystemTable::new)
          .toList();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  @Override
  public String schema() {
    return schema;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public List<SqlColumn> columns() {
    return Collections.unmodifiableList(columns);
  }

  long oid() {
    return oid;
  }

  /** Whether the table lists something that Tidecube never has, such as indexes. */
  public boolean isAlwaysEmpty() {
    return !SystemRows.SOURCES.containsKey(name);
  }

  public List<Object[]> rows(Session session) {
    SystemRows rows = new SystemRows(this, session);
    SystemRows.SOURCES.getOrDefault(name, none -> {}).accept(rows);
    return rows.added();
  }

  /** A row from names and values in turn. The other columns have their defaults. */
  Object[] row(@Nullable Object[] namesAndValues) {
    Object[] row = defaults.toArray();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      row[Objects.requireNonNull(positions.get(namesAndValues[i]))] =
          value instanceof Integer number ? (Object) number.longValue() : value;
    }
    return row;
  }
}
