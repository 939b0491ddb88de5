package io.tidecube.backup;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Dump;
import io.tidecube.catalog.Inventory;
import io.tidecube.catalog.Pin;
import io.tidecube.error.TidecubeException;
import io.tidecube.parquet.ParquetFile;
import io.tidecube.parquet.StoredFile;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes one moment of a store, which may be in use, and checks each file on the way. */
public final class BackupWriter {
  private static final int BUFFER_BYTES = 1 << 16;

  private final ZipOutputStream zip;

  private BackupWriter(OutputStream out) {
    zip = new ZipOutputStream(new BufferedOutputStream(out, BUFFER_BYTES));
  }

  /**
   * Leaves the stream open. What a failure leaves in it has no zip directory, so it cannot pass for
   * a backup. A failure of the stream is an {@link UncheckedIOException}.
   */
  public static void write(Catalog catalog, OutputStream out) {
    try (Pin pin = catalog.pin()) {
      try {
        new BackupWriter(out).writeAll(catalog);
      } catch (TidecubeException failure) {
        pin.check();
        throw failure;
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  private void writeAll(Catalog catalog) throws IOException {
    Instant created = catalog.clock().instant().truncatedTo(ChronoUnit.SECONDS);
    zip.setLevel(Deflater.BEST_SPEED);
    Inventory inventory =
        catalog
            .dump()
            .write(
                new Dump.Sink() {
                  @Override
                  public void table(String name) {
                    begin(Manifest.entryOf(name));
                  }

                  @Override
                  public void row(Map<String, @Nullable Object> row) {
                    row.replaceAll(
                        (column, value) ->
                            value instanceof byte[] bytes ? Map.of(Manifest.BASE64, bytes) : value);
                    line(row);
                  }
                });
    zip.closeEntry();
    zip.setLevel(Deflater.NO_COMPRESSION);
    for (StoredFile file : inventory.files()) {
      begin(Manifest.entryOf(file));
      new ParquetFile(catalog.files().uncached(), file).checkInto(this::append);
    }
    begin(Manifest.ENTRY);
    line(
        new Manifest(
            Dump.FORMAT_VERSION,
            catalog.storeId(),
            created.toString(),
            Dump.tables(),
            inventory.files()));
    zip.finish();
    zip.flush();
  }

  private void begin(String entry) {
    try {
      zip.putNextEntry(new ZipEntry(entry));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void line(Object value) {
    try {
      append(Manifest.JSON.writeValueAsBytes(value));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    append(new byte[] {'\n'});
  }

  private void append(byte[] bytes) {
    try {
      zip.write(bytes);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
