package io.tidecube.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Named blocks in a folder, of which the least recently used make room. Each is a file that starts
 * with a checksum of its name and content, so one that a crash or a full disk has torn is merely
 * missing. Once it is open, no failure of the disk reaches the caller.
 */
final class DiskCache implements AutoCloseable {
  private static final String SUFFIX = ".block";
  private static final int PAGE_BYTES = 4096;
  private static final Logger LOG = LoggerFactory.getLogger(DiskCache.class);

  private final Path folder;
  private final LockFile lock;
  private final long maxBytes;

  /** The space that each block takes, least recently used first. */
  private final Map<String, Long> sizes = new LinkedHashMap<>(16, 0.75f, true);

  private final TreeSet<String> names = new TreeSet<>();
  private long bytes;
  private boolean warned;

  private DiskCache(Path folder, LockFile lock, long maxBytes) {
    this.folder = folder;
    this.lock = lock;
    this.maxBytes = maxBytes;
  }

  /** Takes the first numbered subfolder that nobody holds, with the blocks left in it. */
  static DiskCache open(Path root, long maxBytes) throws IOException {
    Files.createDirectories(root);
    for (int slot = 0; ; slot++) {
      Path folder = createPrivately(root.resolve("cache-" + slot));
      Optional<LockFile> lock = LockFile.tryLock(folder.resolve("lock"));
      if (lock.isPresent()) {
        DiskCache cache = new DiskCache(folder, lock.get(), maxBytes);
        try {
          cache.adoptBlocks();
        } catch (IOException | RuntimeException failure) {
          cache.close();
          throw failure;
        }
        return cache;
      }
    }
  }

  private static Path createPrivately(Path folder) throws IOException {
    return Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  private synchronized void adoptBlocks() throws IOException {
    record Found(String name, long length, long modified) {}
    try (Stream<Path> files = Files.list(folder)) {
      files
          .map(Path::toFile)
          .filter(file -> file.getName().endsWith(SUFFIX))
          .map(
              file ->
                  new Found(file.getName().replace(SUFFIX, ""), file.length(), file.lastModified()))
          .sorted(Comparator.comparingLong(Found::modified))
          .forEachOrdered(found -> enter(found.name, found.length));
    }
    shrinkTo(maxBytes);
  }

  @Nullable ByteBuffer get(String name) {
    synchronized (this) {
      if (sizes.get(name) == null) {
        return null;
      }
    }
    try (InputStream in = new FileInputStream(fileOf(name))) {
      ByteBuffer stored = ByteBuffer.wrap(in.readAllBytes());
      if (stored.limit() < Integer.BYTES || stored.getInt() != checksum(name, stored)) {
        throw new IOException("torn");
      }
      return stored.slice();
    } catch (IOException unusable) {
      remove(name);
      return null;
    }
  }

  /** Keeps what remains of a buffer on the heap, if there is room. */
  synchronized void put(String name, ByteBuffer block) {
    long length = (long) Integer.BYTES + block.remaining();
    if (!lock.isHeld() || onDisk(length) > maxBytes) {
      return;
    }
    remove(name);
    shrinkTo(maxBytes - onDisk(length));
    enter(name, length);
    try {
      createPrivately(folder);
      try (OutputStream out = new FileOutputStream(fileOf(name))) {
        out.write(ByteBuffer.allocate(Integer.BYTES).putInt(checksum(name, block)).array());
        out.write(block.array(), block.arrayOffset() + block.position(), block.remaining());
      }
    } catch (IOException failure) {
      remove(name);
      // Old blocks make way, so that what is read now can be kept next time.
      shrinkTo(bytes - onDisk(length));
      if (!warned) {
        warned = true;
        LOG.warn(
            "Cannot write to the cache in {} ({}). Reads go on from S3.",
            folder,
            failure.toString());
      }
    }
  }

  synchronized void removeAll(String prefix) {
    List.copyOf(names.subSet(prefix, prefix + Character.MAX_VALUE)).forEach(this::remove);
  }

  private void enter(String name, long length) {
    sizes.put(name, onDisk(length));
    names.add(name);
    bytes += onDisk(length);
  }

  private synchronized void remove(String name) {
    Long size = sizes.remove(name);
    if (size != null) {
      names.remove(name);
      bytes -= size;
      try {
        Files.deleteIfExists(fileOf(name).toPath());
      } catch (IOException failure) {
        LOG.debug("Could not delete a block of the cache", failure);
      }
    }
  }

  private void shrinkTo(long limit) {
    while (bytes > limit && !sizes.isEmpty()) {
      remove(sizes.keySet().iterator().next());
    }
  }

  private File fileOf(String name) {
    return folder.resolve(name + SUFFIX).toFile();
  }

  private static long onDisk(long length) {
    return (length + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  }

  private static int checksum(String name, ByteBuffer block) {
    CRC32C crc = new CRC32C();
    crc.update(name.getBytes(UTF_8));
    crc.update(block.duplicate());
    return (int) crc.getValue();
  }

  @Override
  public synchronized void close() {
    try {
      lock.close();
    } catch (IOException failure) {
      LOG.warn("Could not release the cache in {}", folder, failure);
    }
  }
}
