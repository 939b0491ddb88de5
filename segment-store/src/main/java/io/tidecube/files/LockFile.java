package io.tidecube.files;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A file's lock, held against this process and all others until it is closed or the process ends.
 *
 * <p>POSIX drops a process's lock when any of its channels on the file is closed, so only the
 * holder of a guard file may open it. The JVM keeps its own record of the guard's lock, which no
 * other channel drops, and which unlike a static field spans the class loaders of Flink's jobs.
 */
public final class LockFile implements AutoCloseable {
  private final FileChannel guard;
  private final FileChannel lock;

  private LockFile(FileChannel guard, FileChannel lock) {
    this.guard = guard;
    this.lock = lock;
  }

  /** Creates the file if it is missing. Empty if somebody holds it. */
  public static Optional<LockFile> tryLock(Path file) throws IOException {
    FileChannel guard = locked(file.resolveSibling(file.getFileName() + ".guard"), true);
    if (guard == null) {
      return Optional.empty();
    }
    FileChannel lock = null;
    try {
      lock = locked(file, false);
      return lock == null ? Optional.empty() : Optional.of(new LockFile(guard, lock));
    } finally {
      if (lock == null) {
        guard.close();
      }
    }
  }

  private static @Nullable FileChannel locked(Path file, boolean shared) throws IOException {
    FileChannel channel =
        FileChannel.open(
            file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    boolean locked = false;
    try {
      locked = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
      return locked ? channel : null;
    } catch (OverlappingFileLockException heldInThisProcess) {
      return null;
    } finally {
      if (!locked) {
        channel.close();
      }
    }
  }

  boolean isHeld() {
    return lock.isOpen();
  }

  @Override
  public void close() throws IOException {
    try (guard) {
      lock.close();
    }
  }
}
