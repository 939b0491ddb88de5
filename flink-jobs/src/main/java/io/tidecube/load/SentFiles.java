package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputText;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files that a caller has sent for one job, kept on disk until this is closed. Their names are
 * only ever shown and read for {@code key=value} folders: none is used as a path.
 */
public final class SentFiles implements AutoCloseable {
  public static final int MAX_FILES = 20_000;
  private static final int MAX_NAME_CHARACTERS = 4096;
  private static final int FAST_LEVEL = -1;
  private static final int BUFFER_BYTES = 1 << 20;

  /** Left free, so that sending files cannot stop the stream's commits. */
  private static final long RESERVED_DISK_BYTES = 256 << 20;

  private final Path folder;
  private final List<SentFile> files = new ArrayList<>();
  private final byte[] buffer = new byte[BUFFER_BYTES];

  private SentFiles(Path folder) {
    this.folder = folder;
  }

  /** Reads one file of the given name or, with no name, a tar archive of any number of them. */
  public static SentFiles receive(Path scratch, InputStream body, @Nullable String name) {
    SentFiles sent = new SentFiles(scratch.resolve(UUID.randomUUID().toString()));
    try {
      Files.createDirectories(sent.folder);
      if (name != null) {
        sent.keep(name, body);
        return sent;
      }
      TarArchiveInputStream archive = new TarArchiveInputStream(body, UTF_8.name());
      for (TarArchiveEntry entry; (entry = archive.getNextEntry()) != null; ) {
        if (!entry.isCheckSumOK()) {
          throw new IOException("it is not a tar archive");
        }
        if (entry.isLink() || entry.isSymbolicLink()) {
          throw new TidecubeException(
              ErrorCode.INVALID_REQUEST,
              entry.getName() + " is a link. Pack the file itself, as tar -h does.");
        }
        if (entry.isFile()) {
          sent.keep(entry.getName(), archive);
        }
      }
      return sent;
    } catch (IOException failure) {
      sent.close();
      throw new TidecubeException(
          ErrorCode.INVALID_REQUEST,
          "The files did not arrive whole ("
              + failure.getMessage()
              + "). Send a tar archive, or one file with ?name=.",
          failure);
    } catch (RuntimeException failure) {
      sent.close();
      throw failure;
    }
  }

  private void keep(String name, InputStream content) throws IOException {
    if (files.size() == MAX_FILES || name.length() > MAX_NAME_CHARACTERS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "One job takes at most %s files, with names of up to %s characters. Send fewer at a time."
              .formatted(MAX_FILES, MAX_NAME_CHARACTERS));
    }
    Path path = folder.resolve(String.valueOf(files.size()));
    int read = content.readNBytes(buffer, 0, buffer.length);
    // Large text is kept compressed, so that it takes a fraction of the disk.
    boolean compress = read == buffer.length && !InputText.isCompressed(buffer);
    HashStream128 hash = SentFile.newHash();
    long bytes = 0;
    try (OutputStream file = Files.newOutputStream(path);
        OutputStream out =
            compress
                ? new ZstdOutputStreamNoFinalizer(file, FAST_LEVEL)
                    .setWorkers(Runtime.getRuntime().availableProcessors())
                : file) {
      for (; read > 0; read = content.readNBytes(buffer, 0, buffer.length)) {
        if (folder.toFile().getUsableSpace() < RESERVED_DISK_BYTES) {
          throw new TidecubeException(
              ErrorCode.LIMIT_EXCEEDED,
              "The server's disk has no room for "
                  + name
                  + ". Send fewer files at a time, or gzip them.");
        }
        out.write(buffer, 0, read);
        if (compress) {
          hash.putBytes(buffer, 0, read);
        }
        bytes += read;
      }
    }
    files.add(new SentFile(name, path, bytes, compress ? SentFile.contentOf(hash) : null));
  }

  /** In the order in which they were sent. */
  public List<SentFile> files() {
    return List.copyOf(files);
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(folder.toFile());
  }
}
