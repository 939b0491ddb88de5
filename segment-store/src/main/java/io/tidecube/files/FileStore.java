package io.tidecube.files;

import java.io.OutputStream;
import java.util.List;

/**
 * Immutable files under slash-separated relative paths. Every method throws {@link
 * UncheckedIOException} when the store fails.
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

  @Override
  default void close() {}
}
