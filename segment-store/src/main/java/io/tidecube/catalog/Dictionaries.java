package io.tidecube.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The files of each global dictionary. Each change throws {@link StopWritingException} once its
 * writer is fenced.
 */
public final class Dictionaries {
  /** The number of values in each shard that has any. */
  private record Sizes(Map<Integer, Integer> byShard) {}

  private final Database database;

  Dictionaries(Database database) {
    this.database = database;
  }

  /** Oldest first, so that each shard's runs follow each other. */
  public List<DictionaryFile> files(String cubeUuid, int fieldId) {
    return database.lookUp(transaction -> files(transaction, cubeUuid, fieldId));
  }

  private static List<DictionaryFile> files(Transaction transaction, String cubeUuid, int fieldId) {
    return transaction.query(
        "SELECT file FROM dictionary_files WHERE cube = ? AND field = ? ORDER BY position",
        row -> Json.read(row.getString(1), DictionaryFile.class),
        cubeUuid,
        fieldId);
  }

  /** Adds a file if each of its runs starts at its shard's size, and tells whether it did. */
  public boolean append(Writer writer, int fieldId, DictionaryFile added) {
    return database.write(
        transaction -> {
          String uuid = CubeRow.checked(transaction, writer).uuid();
          Map<Integer, Integer> sizes = new TreeMap<>();
          transaction
              .texts("SELECT sizes FROM dictionaries WHERE cube = ? AND field = ?", uuid, fieldId)
              .forEach(json -> sizes.putAll(Json.read(json, Sizes.class).byShard));
          long position = sizes.values().stream().mapToLong(Integer::longValue).sum();
          for (DictionaryFile.Run run : added.runs()) {
            if (sizes.getOrDefault(run.shard(), 0) != run.from()) {
              return false;
            }
            sizes.put(run.shard(), run.to());
          }
          transaction.update(
              "INSERT INTO dictionaries VALUES (?, ?, ?)"
                  + " ON CONFLICT (cube, field) DO UPDATE SET sizes = excluded.sizes",
              uuid,
              fieldId,
              Json.write(new Sizes(sizes)));
          insert(transaction, writer, fieldId, position, added);
          return true;
        });
  }

  /** Swaps neighbouring files for one with their values, if all are current, and tells whether. */
  public boolean replace(
      Writer writer, int fieldId, List<DictionaryFile> inputs, DictionaryFile merged) {
    if (inputs.stream().mapToLong(DictionaryFile::values).sum() != merged.values()) {
      throw new IllegalArgumentException("A merge must keep every value");
    }
    return database.write(
        transaction -> {
          String uuid = CubeRow.checked(transaction, writer).uuid();
          List<String> paths = inputs.stream().map(input -> input.file().path()).toList();
          List<Long> positions = new ArrayList<>();
          for (String path : paths) {
            transaction
                .first(
                    "SELECT position FROM dictionary_files WHERE path = ?",
                    row -> row.getLong(1),
                    path)
                .ifPresent(positions::add);
          }
          if (positions.size() != paths.size()) {
            return false;
          }
          for (String path : paths) {
            transaction.update("DELETE FROM dictionary_files WHERE path = ?", path);
            CommittedFiles.retire(transaction, uuid, path);
          }
          insert(transaction, writer, fieldId, positions.get(0), merged);
          return true;
        });
  }

  static List<Inventory.Dictionary> all(Transaction transaction, String uuid) {
    return transaction
        .query(
            "SELECT field, sizes FROM dictionaries WHERE cube = ?",
            row -> Map.entry(row.getInt(1), Json.read(row.getString(2), Sizes.class).byShard),
            uuid)
        .stream()
        .map(
            field ->
                new Inventory.Dictionary(
                    field.getKey(), files(transaction, uuid, field.getKey()), field.getValue()))
        .toList();
  }

  /** Forgets a field's dictionary. Every writer that may hold it must be fenced. */
  static void drop(Transaction transaction, String uuid, int fieldId) {
    String where = " WHERE cube = ? AND field = ?";
    transaction
        .texts("SELECT path FROM dictionary_files" + where, uuid, fieldId)
        .forEach(path -> CommittedFiles.retire(transaction, uuid, path));
    transaction.update("DELETE FROM dictionary_files" + where, uuid, fieldId);
    transaction.update("DELETE FROM dictionaries" + where, uuid, fieldId);
  }

  private static void insert(
      Transaction transaction, Writer writer, int fieldId, long position, DictionaryFile added) {
    transaction.update(
        "INSERT INTO dictionary_files VALUES (?, ?, ?, ?, ?)",
        writer.cubeUuid(),
        fieldId,
        position,
        added.file().path(),
        Json.write(added));
    CommittedFiles.add(transaction, writer, added.file().path(), added.file().bytes());
    CubeRow.changed(transaction, writer.cubeUuid());
  }
}
