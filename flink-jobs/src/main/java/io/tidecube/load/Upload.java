package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The files in a request's body, which is one named file or a tar archive of any number. */
public final class Upload {
  public static final int MAX_FILES = 20_000;
  private static final int MAX_NAME_CHARACTERS = 4096;

  /** Takes each file in turn, and need not read all of it. */
  interface Receiver {
    void receive(ArrivingFile file) throws IOException;
  }

  private final BoundedInputStream body;
  private final long expectedBytes;
  private final @Nullable TarArchiveInputStream archive;
  private @Nullable String nextName;

  /**
   * Reads up to the first file, and refuses a body that has none.
   *
   * @param name null for an archive
   * @param expectedBytes the body's length, roughly, or 0 if that is not known
   */
  public Upload(InputStream bytes, @Nullable String name, long expectedBytes) {
    this.expectedBytes = expectedBytes;
    try {
      body = BoundedInputStream.builder().setInputStream(bytes).get();
      archive = name == null ? new TarArchiveInputStream(body, UTF_8.name()) : null;
      nextName = name == null ? advance() : name;
    } catch (IOException failure) {
      throw broken(failure);
    }
    if (nextName == null) {
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "The body holds no file. Send a tar archive, or one file with ?name=.");
    }
  }

  /** The share that has arrived. */
  double progress() {
    return expectedBytes == 0 ? 0 : (double) body.getCount() / (double) expectedBytes;
  }

  void forEach(Receiver receiver) {
    try {
      for (int files = 0; nextName != null; files++, nextName = advance()) {
        if (files == MAX_FILES || nextName.length() > MAX_NAME_CHARACTERS) {
          throw new TidecubeException(
              ErrorCode.LIMIT_EXCEEDED,
              "One job takes at most %s files, with names of up to %s characters. Send fewer at a time."
                  .formatted(MAX_FILES, MAX_NAME_CHARACTERS));
        }
        try (ArrivingFile file = new ArrivingFile(nextName, archive == null ? body : archive)) {
          receiver.receive(file);
        }
      }
    } catch (IOException failure) {
      throw broken(failure);
    }
  }

  /** Reads what a job that ended early has left, so that the sender can hear why. */
  public void skipRest() {
    try {
      IOUtils.consume(body);
    } catch (IOException failure) {
      throw broken(failure);
    }
  }

  /** The name of the next file, or null after the last. */
  private @Nullable String advance() throws IOException {
    for (TarArchiveEntry entry; archive != null && (entry = archive.getNextEntry()) != null; ) {
      if (!entry.isCheckSumOK()) {
        throw new IOException("it is not a tar archive");
      }
      if (entry.isLink() || entry.isSymbolicLink()) {
        throw new TidecubeException(
            ErrorCode.INVALID_REQUEST,
            entry.getName() + " is a link. Pack the file itself, as tar -h does.");
      }
      if (entry.isFile()) {
        return entry.getName();
      }
    }
    return null;
  }

  private static TidecubeException broken(IOException failure) {
    return new TidecubeException(
        ErrorCode.INVALID_REQUEST,
        "The files did not arrive whole ("
            + failure.getMessage()
            + "). Send a tar archive, or one file with ?name=.",
        failure);
  }
}
