package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FileStore;
import io.tidecube.files.LocalFileStore;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Where a store is, in a form that can be sent to another process.
 *
 * @param catalogUrl a JDBC URL
 * @param filesFolder the local folder of the immutable files
 */
public record StoreAddress(String catalogUrl, String filesFolder) implements Serializable {
  public static final String CATALOG_FILE = "catalog.db";

  /** The store in a folder, which is created if need be. */
  public static StoreAddress local(Path folder) {
    try {
      Path root = Files.createDirectories(folder).toRealPath();
      return new StoreAddress(
          "jdbc:sqlite:" + root.resolve(CATALOG_FILE).toUri(), root.resolve("files").toString());
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "Cannot keep data in " + folder + " (" + failure + "). Choose a writable folder.",
          failure);
    }
  }

  public FileStore files() {
    return new LocalFileStore(Path.of(filesFolder));
  }
}
