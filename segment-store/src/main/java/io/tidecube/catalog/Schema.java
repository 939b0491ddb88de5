package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The catalog's tables, and the version of the whole stored format. */
final class Schema {
  static final int FORMAT_VERSION = 1;

  private static final String TABLES =
      """
      CREATE TABLE IF NOT EXISTS store (
        id TEXT NOT NULL, format_version INTEGER NOT NULL, version BIGINT NOT NULL);
      CREATE TABLE IF NOT EXISTS cubes (
        uuid TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, version BIGINT NOT NULL,
        definition_version INTEGER NOT NULL, epoch BIGINT NOT NULL, mode TEXT NOT NULL, error TEXT,
        gap_accepted INTEGER NOT NULL, bytes BIGINT NOT NULL, progress TEXT NOT NULL,
        plan_version BIGINT NOT NULL);
      CREATE TABLE IF NOT EXISTS definitions (
        cube TEXT PRIMARY KEY REFERENCES cubes ON DELETE CASCADE,
        definition TEXT NOT NULL, plan TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS segments (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, id TEXT NOT NULL,
        segment TEXT NOT NULL, PRIMARY KEY (cube, id));
      CREATE TABLE IF NOT EXISTS files (
        path TEXT PRIMARY KEY, cube TEXT NOT NULL, bytes BIGINT NOT NULL, replaced_at BIGINT);
      CREATE TABLE IF NOT EXISTS dictionaries (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, field INTEGER NOT NULL,
        sizes TEXT NOT NULL, PRIMARY KEY (cube, field));
      CREATE TABLE IF NOT EXISTS dictionary_files (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, field INTEGER NOT NULL,
        position BIGINT NOT NULL, path TEXT NOT NULL UNIQUE, file TEXT NOT NULL,
        PRIMARY KEY (cube, field, position));
      CREATE TABLE IF NOT EXISTS rejects (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, first_number BIGINT NOT NULL,
        committed_at BIGINT NOT NULL, sequence BIGINT NOT NULL, size INTEGER NOT NULL,
        times TEXT NOT NULL, replayed BYTEA NOT NULL, records BYTEA NOT NULL,
        PRIMARY KEY (cube, first_number));
      CREATE INDEX IF NOT EXISTS rejects_by_age ON rejects (cube, committed_at);
      CREATE TABLE IF NOT EXISTS ledger (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, id TEXT NOT NULL,
        sequence BIGINT NOT NULL, kind TEXT NOT NULL, from_time BIGINT NOT NULL,
        to_time BIGINT NOT NULL, removed BIGINT NOT NULL, added BIGINT NOT NULL,
        entered_at BIGINT NOT NULL, PRIMARY KEY (cube, id));
      CREATE TABLE IF NOT EXISTS topic_marks (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, kind TEXT NOT NULL,
        mark_key BIGINT NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (cube, kind, mark_key));
      CREATE TABLE IF NOT EXISTS query_history (
        cube TEXT PRIMARY KEY REFERENCES cubes ON DELETE CASCADE, entries TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS leases (id TEXT PRIMARY KEY, expires_at BIGINT NOT NULL);
      CREATE TABLE IF NOT EXISTS pins (
        lease TEXT PRIMARY KEY REFERENCES leases ON DELETE CASCADE, since BIGINT NOT NULL);
      CREATE TABLE IF NOT EXISTS seats (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, duty TEXT NOT NULL,
        lease TEXT NOT NULL, report TEXT, PRIMARY KEY (cube, duty));
      CREATE TABLE IF NOT EXISTS qualities (
        cube TEXT PRIMARY KEY REFERENCES cubes ON DELETE CASCADE, quality TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS jobs (
        id TEXT PRIMARY KEY, number BIGINT NOT NULL, cube TEXT NOT NULL, cube_name TEXT NOT NULL,
        request TEXT NOT NULL, state TEXT NOT NULL, lease TEXT, progress DOUBLE PRECISION NOT NULL,
        error TEXT, created_at BIGINT NOT NULL, ended_at BIGINT,
        resumable INTEGER NOT NULL, error_code TEXT, result TEXT);
      CREATE TABLE IF NOT EXISTS cuts (
        job TEXT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE, sequence BIGINT NOT NULL,
        cut TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS loaded_files (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, content TEXT NOT NULL,
        sequence BIGINT NOT NULL, entry TEXT NOT NULL);
      CREATE INDEX IF NOT EXISTS loaded_files_by_content ON loaded_files (cube, content);
      CREATE TABLE IF NOT EXISTS streamed_days (
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, day BIGINT NOT NULL,
        earliest BIGINT NOT NULL, latest BIGINT NOT NULL, PRIMARY KEY (cube, day));
      CREATE TABLE IF NOT EXISTS users (
        name TEXT PRIMARY KEY, is_operator INTEGER NOT NULL, verifier TEXT NOT NULL,
        all_cubes INTEGER NOT NULL);
      CREATE TABLE IF NOT EXISTS grants (
        holder TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
        cube TEXT NOT NULL REFERENCES cubes ON DELETE CASCADE, PRIMARY KEY (holder, cube));
      CREATE TABLE IF NOT EXISTS lookups (
        uuid TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, state TEXT NOT NULL);
      CREATE TABLE IF NOT EXISTS lookup_grants (
        holder TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
        lookup TEXT NOT NULL REFERENCES lookups ON DELETE CASCADE, PRIMARY KEY (holder, lookup));
      CREATE TABLE IF NOT EXISTS tokens (
        id TEXT PRIMARY KEY, holder TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
        hash TEXT NOT NULL UNIQUE, created_at BIGINT NOT NULL)
      """;

  private Schema() {}

  /** Each table comes after those that it refers to. */
  static List<String> tables() {
    return Pattern.compile("CREATE TABLE IF NOT EXISTS (\\w+)")
        .matcher(TABLES)
        .results()
        .map(table -> table.group(1))
        .toList();
  }

  /** Checks the format before it changes anything, creates what is missing, and gives the id. */
  static String prepare(Transaction connection) {
    List<String> present = connection.dialect().tables(connection);
    List<String> taken = tables().stream().filter(present::contains).toList();
    if (present.contains("store")) {
      int format =
          connection
              .first("SELECT format_version FROM store", row -> row.getInt(1))
              .orElse(FORMAT_VERSION);
      if (format > FORMAT_VERSION) {
        throw new TidecubeException(
            ErrorCode.NOT_SUPPORTED,
            "This store has format %s, and this Tidecube reads up to format %s. Run a newer Tidecube."
                .formatted(format, FORMAT_VERSION));
      }
    } else if (!taken.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "The catalog's database has tables of another program: %s. Give Tidecube an empty database, or an empty schema with ?currentSchema=NAME."
              .formatted(String.join(", ", taken)));
    }
    if (taken.equals(tables())) {
      Optional<String> id = connection.first("SELECT id FROM store", row -> row.getString(1));
      if (id.isPresent()) {
        return id.get();
      }
    }
    String statements = connection.dialect().beginSchemaChange(connection, TABLES);
    Stream.of(statements.split(";", -1)).forEach(connection::execute);
    connection.update(
        "INSERT INTO store SELECT ?, ?, 0 WHERE NOT EXISTS (SELECT 1 FROM store)",
        UUID.randomUUID().toString(),
        FORMAT_VERSION);
    String id = connection.texts("SELECT id FROM store").get(0);
    connection.commit();
    return id;
  }
}
