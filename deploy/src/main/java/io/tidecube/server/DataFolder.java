package io.tidecube.server;

import io.tidecube.access.Access;
import io.tidecube.access.Accounts;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.LockFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.Function;

/** A server's folder, held against other servers until it is closed or the process ends. */
public final class DataFolder implements AutoCloseable {
  /** Scratch folders, which a server empties at each start. */
  static final String FLINK = "flink";

  static final String UPLOADS = "uploads";
  private static final String LOCK = "server.lock";

  private final Path root;
  private final LockFile lock;

  private DataFolder(Path root, LockFile lock) {
    this.root = root;
    this.lock = lock;
  }

  /**
   * Works on a folder's users, whether or not a server is using it.
   *
   * @param create whether the folder may be a new one
   */
  public static <T> T withAccounts(Path folder, boolean create, Function<Accounts, T> work) {
    if (!hasCatalog(folder)) {
      if (!create) {
        throw new TidecubeException(
            ErrorCode.NOT_FOUND, folder + " is not a server's data folder. Check --data.");
      }
      createIfMissing(folder);
    }
    // A server that is running might be beyond loopback.
    return withAccounts(StoreAddress.local(folder), isInUse(folder), work);
  }

  /**
   * Works on the users of any store.
   *
   * @param exposed whether a server of it might be beyond loopback
   */
  public static <T> T withAccounts(
      StoreAddress store, boolean exposed, Function<Accounts, T> work) {
    try (Catalog catalog = Catalog.open(store)) {
      return work.apply(new Access(catalog, exposed).accounts());
    }
  }

  static boolean hasCatalog(Path folder) {
    return Files.exists(folder.resolve(StoreAddress.CATALOG_FILE));
  }

  private static boolean isInUse(Path folder) {
    try {
      lock(folder).close();
      return false;
    } catch (TidecubeException | IOException held) {
      return true;
    }
  }

  /** A new folder is its owner's alone, since whoever can read it needs no password. */
  private static void createIfMissing(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
          Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
      }
    } catch (IOException failure) {
      throw unwritable(folder, failure);
    }
  }

  static DataFolder lock(Path folder) {
    createIfMissing(folder);
    refuseForeignScratch(folder);
    try {
      Path root = folder.toRealPath();
      return LockFile.tryLock(root.resolve(LOCK))
          .map(lock -> new DataFolder(root, lock))
          .orElseThrow(
              () ->
                  new TidecubeException(
                      ErrorCode.CONFLICT,
                      "Another server is using "
                          + root
                          + ". Stop it, or choose another folder with --data."));
    } catch (IOException failure) {
      throw unwritable(folder, failure);
    }
  }

  /** Where no server has been, a folder with the name of a scratch folder is somebody else's. */
  private static void refuseForeignScratch(Path folder) {
    for (String name : List.of(FLINK, UPLOADS)) {
      Path scratch = folder.resolve(name);
      if (Files.exists(scratch) && !Files.exists(folder.resolve(LOCK))) {
        throw new TidecubeException(
            ErrorCode.CONFLICT,
            "A server would empty " + scratch + ". Move it, or choose another folder with --data.");
      }
    }
  }

  private static TidecubeException unwritable(Path folder, IOException failure) {
    return new TidecubeException(
        ErrorCode.INVALID_VALUE,
        "Cannot keep data in "
            + folder
            + ": it is not a folder that can be written. Choose another with --data.",
        failure);
  }

  Path path() {
    return root;
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
