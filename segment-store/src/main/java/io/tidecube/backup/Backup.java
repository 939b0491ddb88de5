package io.tidecube.backup;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CommitOutcomeUnknownException;
import io.tidecube.catalog.Dump;
import io.tidecube.catalog.Pin;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A backup that is open for reading. Nothing from it is committed unless its checksum matches. */
public final class Backup implements AutoCloseable {
  private final Path path;
  private final ZipFile zip;
  private final Manifest manifest;

  public Backup(Path path) {
    this.path = path;
    if (!Files.isRegularFile(path)) {
      throw new TidecubeException(
          ErrorCode.NOT_FOUND,
          "There is no file " + path + ". Name one that tidecube backup wrote.");
    }
    try {
      zip = new ZipFile(path.toFile());
    } catch (IOException failure) {
      throw unusable("it cannot be opened as a whole zip file (" + failure.getMessage() + ")");
    }
    try {
      manifest = readManifest();
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  private Manifest readManifest() {
    copy(Manifest.ENTRY, bytes -> {});
    try (InputStream in = open(Manifest.ENTRY)) {
      JsonNode json = Manifest.JSON.readTree(in);
      int format = json.path("format").asInt();
      if (format > Dump.FORMAT_VERSION) {
        throw new TidecubeException(
            ErrorCode.NOT_SUPPORTED,
            "The backup %s has format %s, and this Tidecube reads up to format %s. Run a newer Tidecube."
                .formatted(path, format, Dump.FORMAT_VERSION));
      }
      if (!Stream.of("storeId", "tables", "files").allMatch(json::hasNonNull)) {
        throw unusable("its " + Manifest.ENTRY + " is not Tidecube's");
      }
      Manifest read = Manifest.JSON.treeToValue(json, Manifest.class);
      read.files().forEach(file -> Dump.checkPath(read.storeId(), file.path()));
      if (!Dump.tables().containsAll(read.tables())) {
        throw unusable("it has tables that this Tidecube does not know");
      }
      return read;
    } catch (IOException failure) {
      throw unusable(Manifest.ENTRY + " does not parse");
    }
  }

  public Manifest manifest() {
    return manifest;
  }

  /** Reads the whole backup, to tell that it is as it was written. */
  public void check() {
    checkTables();
    manifest.files().forEach(file -> copy(Manifest.entryOf(file), bytes -> {}));
  }

  private void checkTables() {
    manifest.tables().forEach(table -> copy(Manifest.entryOf(table), bytes -> {}));
  }

  /**
   * Makes a store the same as this backup, under a new identity. The store changes at once or not
   * at all. After it has, the catalog must be opened again.
   *
   * @param replace whether the store may already hold something, which is then deleted
   */
  public void restore(Catalog catalog, boolean replace) {
    if (!replace) {
      catalog.dump().checkEmpty();
    }
    checkTables();
    FileStore files = catalog.files().uncached();
    String id = UUID.randomUUID().toString();
    try {
      Set<StoredFile> restored = new HashSet<>();
      manifest.files().forEach(file -> restored.add(put(file, files, id)));
      catalog.dump().load(this::rows, manifest.storeId(), id, restored, replace);
    } catch (CommitOutcomeUnknownException unknown) {
      throw unknown;
    } catch (RuntimeException failure) {
      try {
        deleteAll(files, id);
      } catch (RuntimeException alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
    deleteAll(files, catalog.storeId());
  }

  /**
   * Puts back those of a store's files that are damaged or missing and that this backup has, and
   * gives their paths. The store may be in use, and loses nothing.
   */
  public List<String> repair(Catalog catalog) {
    FileStore files = catalog.files().uncached();
    try (Pin pin = catalog.pin()) {
      Set<StoredFile> current = new HashSet<>(catalog.inventory().files());
      Set<FileStore.Entry> stored = new HashSet<>(files.list(catalog.storeId()));
      List<String> repaired = new ArrayList<>();
      for (StoredFile saved : manifest.files()) {
        StoredFile file = moved(saved, catalog.storeId());
        if (current.contains(file)
            && !(stored.contains(new FileStore.Entry(file.path(), file.bytes()))
                && isWhole(files, file))) {
          copy(Manifest.entryOf(saved), bytes -> {});
          pin.check();
          catalog.files().delete(file.path());
          repaired.add(put(saved, files, catalog.storeId()).path());
        }
      }
      return repaired;
    }
  }

  private static boolean isWhole(FileStore files, StoredFile file) {
    try {
      new ParquetFile(files, file).check();
      return true;
    } catch (TidecubeException failure) {
      if (failure.code() != ErrorCode.CORRUPT_DATA) {
        throw failure;
      }
      return false;
    }
  }

  private static void deleteAll(FileStore files, String storeId) {
    files.list(storeId).forEach(file -> files.delete(file.path()));
  }

  /** Stores share no path, so a copy may live in the same folder or bucket as its original. */
  private StoredFile moved(StoredFile file, String storeId) {
    return new StoredFile(
        storeId + file.path().substring(manifest.storeId().length()),
        file.bytes(),
        file.footerBytes(),
        file.footerChecksum());
  }

  private StoredFile put(StoredFile saved, FileStore files, String storeId) {
    StoredFile file = moved(saved, storeId);
    try (OutputStream out = files.create(file.path())) {
      copy(Manifest.entryOf(saved), block -> out.write(block));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    new ParquetFile(files, file).check();
    return file;
  }

  private void rows(String table, Consumer<Map<String, @Nullable Object>> rows) {
    if (!manifest.tables().contains(table)) {
      return;
    }
    try (InputStream in = open(Manifest.entryOf(table));
        MappingIterator<Map<String, @Nullable Object>> lines =
            Manifest.JSON
                .readerFor(new TypeReference<Map<String, @Nullable Object>>() {})
                .readValues(in)) {
      while (lines.hasNextValue()) {
        Map<String, @Nullable Object> row = lines.nextValue();
        row.replaceAll(
            (column, value) ->
                value instanceof Map<?, ?> binary
                    ? Base64.getDecoder().decode(String.valueOf(binary.get(Manifest.BASE64)))
                    : value);
        rows.accept(row);
      }
    } catch (IOException failure) {
      throw unusable(Manifest.entryOf(table) + " does not parse");
    }
  }

  private InputStream open(String entry) throws IOException {
    return zip.getInputStream(zip.getEntry(entry));
  }

  private interface Blocks {
    void accept(byte[] block) throws IOException;
  }

  /** A failure of the receiver is an {@link UncheckedIOException}, and one of the backup is not. */
  private void copy(String name, Blocks receiver) {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw unusable("it has no " + name);
    }
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      for (byte[] block = in.readNBytes(1 << 16);
          block.length > 0;
          block = in.readNBytes(1 << 16)) {
        try {
          receiver.accept(block);
        } catch (IOException failure) {
          throw new UncheckedIOException(failure);
        }
      }
      if (in.getChecksum().getValue() != entry.getCrc()) {
        throw unusable(name + " does not match its checksum");
      }
    } catch (IOException failure) {
      throw unusable(name + " cannot be read (" + failure.getMessage() + ")");
    }
  }

  private TidecubeException unusable(String reason) {
    return new TidecubeException(
        ErrorCode.CORRUPT_DATA,
        "The backup " + path + " cannot be used: " + reason + ". Use another backup.");
  }

  @Override
  public void close() {
    try {
      zip.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
