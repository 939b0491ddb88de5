package io.tidecube.load;

import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputText;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** The files that a caller has sent for one job, kept on disk until this is closed. */
public final class SentFiles implements AutoCloseable {
  private static final int FAST_LEVEL = -1;
  private static final int BUFFER_BYTES = 1 << 20;

  /** Left free, so that sending files cannot stop the stream's commits. */
  private static final long RESERVED_DISK_BYTES = 256 << 20;

  private final Path folder;
  private final List<SentFile> files = new ArrayList<>();
  private final byte[] buffer = new byte[BUFFER_BYTES];

  SentFiles(Path scratch) {
    folder = scratch.resolve(UUID.randomUUID().toString());
  }

  /** Keeps every file of an upload. */
  public static SentFiles receive(Path scratch, Upload upload) {
    SentFiles sent = new SentFiles(scratch);
    try {
      upload.forEach(sent::keep);
      return sent;
    } catch (RuntimeException failure) {
      sent.close();
      throw failure;
    }
  }

  SentFile keep(ArrivingFile arriving) throws IOException {
    Path path = Files.createDirectories(folder).resolve(String.valueOf(files.size()));
    HashedStream content = new HashedStream(arriving.bytes());
    int read = content.readNBytes(buffer, 0, buffer.length);
    // Large text is kept compressed, so that it takes a fraction of the disk.
    boolean compress = read == buffer.length && !InputText.isCompressed(buffer);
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
                  + arriving.name()
                  + ". Send fewer files at a time, or gzip them.");
        }
        out.write(buffer, 0, read);
        bytes += read;
      }
    }
    SentFile kept = new SentFile(arriving.name(), path, bytes, compress ? content.finish() : null);
    files.add(kept);
    return kept;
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
