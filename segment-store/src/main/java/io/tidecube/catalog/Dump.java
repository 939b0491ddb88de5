package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.parquet.StoredFile;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's rows in a form that any kind of catalog takes back. A row maps its columns to a
 * String, a Number, a byte array or null.
 */
public final class Dump {
  public static final int FORMAT_VERSION = Schema.FORMAT_VERSION;

  /** These describe the store and its running processes, and not its data. */
  private static final Set<String> LEFT_OUT = Set.of("store", "leases", "pins", "seats");

  private static final Set<String> HOLDING_PATHS =
      Set.of("files", "segments", "dictionary_files", "lookups");

  /** Takes each table in turn, and then its rows. */
  public interface Sink {
    void table(String name);

    void row(Map<String, @Nullable Object> row);
  }

  /** Gives the rows of a table. */
  public interface Source {
    void rows(String table, Consumer<Map<String, @Nullable Object>> rows);
  }

  private final Database database;

  Dump(Database database) {
    this.database = database;
  }

  public static List<String> tables() {
    return Schema.tables().stream().filter(table -> !LEFT_OUT.contains(table)).toList();
  }

  /** Gives the rows of one moment to a sink, and the inventory of that moment to the caller. */
  public Inventory write(Sink sink) {
    return database.read(
        transaction -> {
          for (String table : tables()) {
            sink.table(table);
            switch (table) {
              case "files" -> rows(transaction, "files WHERE replaced_at IS NULL", sink);
              case "rejects" -> rejects(transaction, sink);
              default -> rows(transaction, table, sink);
            }
          }
          return Inventory.read(transaction);
        });
  }

  /** A driver may hold a whole result in memory, and rejects can be far larger than that. */
  private static void rejects(Transaction transaction, Sink sink) {
    transaction
        .query(
            "SELECT cube, first_number FROM rejects",
            row -> Map.entry(row.getString(1), row.getLong(2)))
        .forEach(
            key ->
                rows(
                    transaction,
                    "rejects WHERE cube = ? AND first_number = ?",
                    sink,
                    key.getKey(),
                    key.getValue()));
  }

  private static void rows(Transaction transaction, String from, Sink sink, Object... arguments) {
    transaction.query("SELECT * FROM " + from, Dump::row, arguments).forEach(sink::row);
  }

  private static Map<String, @Nullable Object> row(ResultSet found) throws SQLException {
    Map<String, @Nullable Object> row = new LinkedHashMap<>();
    for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
      row.put(found.getMetaData().getColumnName(column), found.getObject(column));
    }
    return row;
  }

  /** Throws if the store has anything to lose. */
  public void checkEmpty() {
    database.lookUp(Dump::checkEmpty);
  }

  private static boolean checkEmpty(Transaction transaction) {
    if (!transaction
        .texts("SELECT name FROM cubes UNION SELECT name FROM lookups UNION SELECT name FROM users")
        .isEmpty()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "This store already has cubes, lookups or users. Restore into a new one, or add --replace to discard them.");
    }
    return true;
  }

  /**
   * Replaces every row at once, and gives the store a new identity. That fences every process that
   * has the store open, this one included.
   *
   * @param oldId the identity of the store that was dumped
   * @param files the files that are in place already, under the new identity
   * @param replace whether the store may have something to lose
   */
  public void load(
      Source source, String oldId, String newId, Set<StoredFile> files, boolean replace) {
    database.change(
        transaction -> {
          if (!replace) {
            checkEmpty(transaction);
          }
          List<String> all = new ArrayList<>(Schema.tables());
          all.remove("store");
          Collections.reverse(all);
          all.forEach(table -> transaction.update("DELETE FROM " + table));
          for (String table : tables()) {
            UnaryOperator<String> moved =
                text ->
                    HOLDING_PATHS.contains(table) ? text.replace(oldId + "/", newId + "/") : text;
            source.rows(table, row -> insert(transaction, table, row, moved));
          }
          checkFiles(transaction, newId, files);
          // A writer that opens the store afresh still has its old epoch, which may be later than
          // the dump's. The clock is ahead of any count of restarts.
          transaction.update(
              "UPDATE cubes SET epoch = ? WHERE epoch < ?", transaction.now(), transaction.now());
          transaction.update("UPDATE cubes SET epoch = epoch + 1");
          transaction.update(
              "UPDATE store SET id = ?, version = 1 + (SELECT COALESCE(MAX(version), 0) FROM cubes)",
              newId);
          Jobs.failAbandoned(transaction);
        });
  }

  private static void insert(
      Transaction transaction,
      String table,
      Map<String, @Nullable Object> row,
      UnaryOperator<String> moved) {
    if (!row.keySet().stream().allMatch(column -> column.matches("[a-z_]+"))) {
      throw unsound("a column of " + table + " has an impossible name");
    }
    transaction.update(
        "INSERT INTO %s (\"%s\") VALUES (%s)"
            .formatted(
                table,
                String.join("\", \"", row.keySet()),
                String.join(", ", Collections.nCopies(row.size(), "?"))),
        row.values().stream()
            .map(value -> value instanceof String text ? moved.apply(text) : value)
            .toArray());
  }

  /** The store will read, write and delete at these paths, so none may lead out of it. */
  private static void checkFiles(Transaction transaction, String id, Set<StoredFile> files) {
    if (!files.containsAll(Inventory.read(transaction).files())) {
      throw unsound("its catalog names a file that it lacks");
    }
    for (String path :
        transaction.texts("SELECT path FROM files UNION ALL SELECT path FROM dictionary_files")) {
      checkPath(id, path);
    }
    for (String owner :
        transaction.texts("SELECT uuid FROM cubes UNION SELECT uuid FROM lookups")) {
      checkPath(id, id + "/" + owner + "/0.parquet");
    }
  }

  /** Refuses a path that no writer of a store could have made. */
  public static void checkPath(String storeId, String path) {
    if (!path.startsWith(storeId + "/") || !path.matches("([\\w-]+/){2}[\\w-]+\\.parquet")) {
      throw unsound("it names a file outside its store");
    }
  }

  private static TidecubeException unsound(String reason) {
    return new TidecubeException(
        ErrorCode.CORRUPT_DATA, "The backup cannot be used: " + reason + ". Use another backup.");
  }
}
