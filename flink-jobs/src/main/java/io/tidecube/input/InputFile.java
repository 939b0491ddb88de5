package io.tidecube.input;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The events of a file: Parquet, or any text that {@link EventFile#of} reads. */
public final class InputFile implements EventFile, AutoCloseable {

  private final EventFile events;
  private final DoubleSupplier progress;
  private final Runnable close;

  private InputFile(EventFile events, DoubleSupplier progress, Runnable close) {
    this.events = events;
    this.progress = progress;
    this.close = close;
  }

  /**
   * Opens a file, which messages call by the given name.
   *
   * @param expected if there are any, a Parquet file's other columns are not read
   */
  public static InputFile open(
      Path path, String name, InputOptions options, List<ExpectedColumn> expected) {
    try {
      if (isParquet(path)) {
        ParquetEvents rows = ParquetEvents.open(path, name, expected);
        return new InputFile(rows, rows::progress, rows::close);
      }
      double size = (double) Math.max(1, Files.size(path));
      BoundedInputStream bytes = BoundedInputStream.builder().setPath(path).get();
      return ofText(name, bytes, () -> (double) bytes.getCount() / size, options, expected);
    } catch (IOException failure) {
      throw InputText.unreadable(name, options.encoding(), failure);
    }
  }

  /** Reads text from a stream, which is closed with the file, or at once if it is refused. */
  public static InputFile ofText(
      String name,
      InputStream bytes,
      DoubleSupplier progress,
      InputOptions options,
      List<ExpectedColumn> expected)
      throws IOException {
    try {
      InputText text = InputText.open(name, bytes, options.encoding());
      return new InputFile(EventFile.of(text, options, expected), progress, text::close);
    } catch (RuntimeException failure) {
      bytes.close();
      throw failure;
    }
  }

  public static boolean isParquet(Path path) throws IOException {
    try (InputStream bytes = new BufferedInputStream(Files.newInputStream(path))) {
      return InputText.isParquet(bytes);
    }
  }

  /** Whether the file's own types say what is a time. Its events then give those in ISO 8601. */
  public boolean typed() {
    return events instanceof ParquetEvents;
  }

  /** The share of the file that has been read. */
  public double progress() {
    return progress.getAsDouble();
  }

  @Override
  public byte @Nullable [] next() {
    return events.next();
  }

  /** In a Parquet file, the row, from 1. */
  @Override
  public long line() {
    return events.line();
  }

  @Override
  public List<String> notes() {
    return events.notes();
  }

  @Override
  public void close() {
    close.run();
  }
}
