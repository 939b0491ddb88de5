package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputFile;
import io.tidecube.input.InputOptions;
import io.tidecube.input.InputText;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The file that an {@link Upload} is at. It can be read once: opened, or kept by {@link SentFiles}.
 */
final class ArrivingFile implements UserFile, AutoCloseable {
  private final String name;
  private final InputStream bytes;
  private @Nullable HashedStream unzipped;

  ArrivingFile(String name, InputStream bytes) {
    this.name = name;
    this.bytes = new BufferedInputStream(CloseShieldInputStream.wrap(bytes));
  }

  @Override
  public String name() {
    return name;
  }

  InputStream bytes() {
    return bytes;
  }

  /** Takes only text, since Parquet is read from its end. */
  @Override
  public InputFile open(InputOptions options, List<ExpectedColumn> expected) {
    try {
      return InputFile.ofText(
          name, CloseShieldInputStream.wrap(unzipped()), () -> 0, options, expected);
    } catch (IOException failure) {
      throw InputText.unreadable(name, options.encoding(), failure);
    }
  }

  /** Reads to the end of the file, after which it cannot be opened. */
  @Override
  public String content() {
    try {
      return unzipped().finish();
    } catch (IOException failure) {
      throw InputText.unreadable(name, UTF_8, failure);
    }
  }

  private HashedStream unzipped() throws IOException {
    if (unzipped == null) {
      unzipped = new HashedStream(InputText.unzipped(bytes));
    }
    return unzipped;
  }

  @Override
  public void close() throws IOException {
    if (unzipped != null) {
      unzipped.close();
    }
  }
}
