package io.tidecube.verify;

import io.tidecube.catalog.Inventory;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.StoredFile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The checks of files that cubes and lookups share. */
final class TableCheck {
  static final String RESTORE =
      "Restore the store from a backup: tidecube restore BACKUP --replace";

  private final String table;
  private final FileStore files;
  private final List<Inventory.Listed> listed;
  private final Consumer<Report.Finding> findings;
  private final Map<String, Long> storedBytes = new HashMap<>();

  TableCheck(
      String table,
      FileStore files,
      String folder,
      List<Inventory.Listed> listed,
      Consumer<Report.Finding> findings) {
    this.table = table;
    this.files = files;
    this.listed = listed;
    this.findings = findings;
    files.list(folder).forEach(file -> storedBytes.put(file.path(), file.bytes()));
  }

  FileStore files() {
    return files;
  }

  void found(@Nullable StoredFile file, String problem, String remedy) {
    findings.accept(new Report.Finding(table, file == null ? null : file.path(), problem, remedy));
  }

  /** Whether a file has the size, the checksums and the number of rows that it should. */
  boolean isWhole(StoredFile file, long rows, String remedy) {
    Long bytes = storedBytes.get(file.path());
    if (bytes == null) {
      found(file, "It is missing.", remedy);
      return false;
    }
    if (bytes != file.bytes()) {
      found(file, "It has " + bytes + " bytes, and should have " + file.bytes() + ".", remedy);
      return false;
    }
    return reading(
            file,
            remedy,
            () -> {
              ParquetFile parquet = new ParquetFile(files, file);
              parquet.check();
              long stored = IntStream.range(0, parquet.rowGroups()).mapToLong(parquet::rows).sum();
              if (stored != rows) {
                found(
                    file,
                    "It has " + stored + " rows, and the catalog says " + rows + ".",
                    RESTORE);
              }
              return stored == rows;
            })
        .orElse(false);
  }

  /** Runs work that reads a file. If that is damaged, it is a finding and there is no result. */
  <T> Optional<T> reading(StoredFile file, String remedy, Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (TidecubeException failure) {
      if (failure.code() != ErrorCode.CORRUPT_DATA) {
        throw failure;
      }
      Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
      found(file, "It cannot be read: " + cause.getMessage() + ".", remedy);
      return Optional.empty();
    }
  }

  /** Compares the files in use with those that the sweeper knows, and sums the table up. */
  Report.Table compareListing(List<StoredFile> used, long events) {
    Map<String, Long> unused = new TreeMap<>();
    listed.forEach(file -> unused.put(file.path(), file.bytes()));
    for (StoredFile file : used) {
      if (!Long.valueOf(file.bytes()).equals(unused.remove(file.path()))) {
        found(
            file,
            "It is in use, but the catalog does not list it once, as current and with its size. It may be swept.",
            RESTORE);
      }
    }
    for (String path : unused.keySet()) {
      findings.accept(
          new Report.Finding(
              table, path, "The catalog lists it as current, but nothing uses it.", RESTORE));
    }
    return new Report.Table(
        table, used.size(), used.stream().mapToLong(StoredFile::bytes).sum(), events);
  }
}
