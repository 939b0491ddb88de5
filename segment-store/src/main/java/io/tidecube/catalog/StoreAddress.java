package io.tidecube.catalog;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.FilesAddress;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a store is, in a form that can be printed or sent to another process. */
public record StoreAddress(CatalogAddress catalog, FilesAddress files) implements Serializable {
  public static final String CATALOG_FILE = "catalog.db";

  /** The store in a folder, which is created if need be. */
  public static StoreAddress local(Path folder) {
    try {
      Path root = Files.createDirectories(folder).toRealPath();
      return new StoreAddress(
          CatalogAddress.Sqlite.in(root.resolve(CATALOG_FILE)),
          new FilesAddress.Local(root.resolve("files").toString()));
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "Cannot keep data in " + folder + " (" + failure + "). Choose a writable folder.",
          failure);
    }
  }
}
