package io.tidecube.server;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A server's folder, held against other servers until it is closed or the process ends. */
final class DataFolder implements AutoCloseable {
  /** Closing any channel on a file drops the process's lock on it, so no second one is opened. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private DataFolder(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static DataFolder lock(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Path root = folder.toRealPath();
      synchronized (HELD) {
        if (!HELD.contains(root)) {
          FileChannel channel =
              FileChannel.open(
                  root.resolve("server.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          if (channel.tryLock() != null) {
            HELD.add(root);
            return new DataFolder(root, channel);
          }
          channel.close();
        }
      }
      throw new TidecubeException(
          ErrorCode.CONFLICT,
          "Another server is using " + root + ". Stop it, or choose another folder with --data.");
    } catch (IOException failure) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Cannot keep data in "
              + folder
              + ": it is not a folder that can be written. Choose another with --data.",
          failure);
    }
  }

  Path path() {
    return root;
  }

  @Override
  public void close() throws IOException {
    lock.close();
    HELD.remove(root);
  }
}
