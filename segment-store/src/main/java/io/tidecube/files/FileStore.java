package io.tidecube.files;

import java.io.OutputStream;
import java.util.List;

/**
 * Immutable files under slash-separated relative paths. Every method throws {@link
 * UncheckedIOException} when a disk fails or a file is missing or too short, and a {@link
 * io.tidecube.error.TidecubeException} when a server cannot be used.
 */
public interface FileStore extends AutoCloseable {
  /** A file, as {@link #list} gives it. */
  record Entry(String path, long bytes) {}

  /** Starts a file that does not exist yet. It is durable once the stream has closed normally. */
  OutputStream create(String path);

  /** Reads exactly this range. */
  byte[] read(String path, long offset, int length);

  /** Does nothing if the file is gone already. */
  void delete(String path);

  /** Every file at any depth below a folder, finished or not. */
  List<Entry> list(String folder);

  /** Drops any local copy of a file that was found damaged, so that its repair will be seen. */
  default void forget(String path) {}

  /** The same files, read from where they are kept. It is closed along with this one. */
  default FileStore uncached() {
    return this;
  }

  @Override
  default void close() {}
}
