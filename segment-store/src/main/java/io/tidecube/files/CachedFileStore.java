package io.tidecube.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what is read from S3 on a local disk, in aligned blocks. A read takes at most one request.
 */
final class CachedFileStore implements FileStore {
  static final int BLOCK_BYTES = 1 << 18;
  private static final Logger LOG = LoggerFactory.getLogger(CachedFileStore.class);

  private final S3FileStore remote;
  private final DiskCache blocks;

  private CachedFileStore(S3FileStore remote, DiskCache blocks) {
    this.remote = remote;
    this.blocks = blocks;
  }

  /** A cache that cannot be opened, as on a full disk, costs speed and nothing else. */
  static FileStore over(S3FileStore remote, FilesAddress.Cache cache) {
    try {
      return new CachedFileStore(remote, DiskCache.open(Path.of(cache.folder()), cache.maxBytes()));
    } catch (IOException | UncheckedIOException failure) {
      LOG.warn(
          "Cannot keep a cache in {} ({}). Every read goes to S3.",
          cache.folder(),
          failure.toString());
      return remote;
    }
  }

  @Override
  public byte[] read(String path, long offset, int length) {
    if (length == 0) {
      return new byte[0];
    }
    String name = nameOf(path);
    byte[] range = new byte[length];
    long first = offset / BLOCK_BYTES;
    long last = (offset + length - 1) / BLOCK_BYTES;
    while (first <= last && fill(range, offset, first, blocks.get(name + first))) {
      first++;
    }
    while (first < last && fill(range, offset, last, blocks.get(name + last))) {
      last--;
    }
    if (first <= last) {
      ByteBuffer fetched =
          ByteBuffer.wrap(
              remote.readUpTo(
                  path, first * BLOCK_BYTES, Math.toIntExact((last - first + 1) * BLOCK_BYTES)));
      for (long index = first; index <= last; index++) {
        int start = Math.min(fetched.limit(), (int) (index - first) * BLOCK_BYTES);
        ByteBuffer block = fetched.slice(start, Math.min(BLOCK_BYTES, fetched.limit() - start));
        if (!fill(range, offset, index, block)) {
          throw remote.cutShort(path);
        }
        blocks.put(name + index, block);
      }
    }
    return range;
  }

  /** Copies a block's share of a range, if the block is there and long enough. */
  private static boolean fill(byte[] range, long offset, long index, @Nullable ByteBuffer block) {
    long start = index * BLOCK_BYTES;
    long from = Math.max(offset, start);
    long to = Math.min(offset + range.length, start + BLOCK_BYTES);
    if (block == null || block.limit() < to - start) {
      return false;
    }
    block.get((int) (from - start), range, (int) (from - offset), (int) (to - from));
    return true;
  }

  private String nameOf(String path) {
    byte[] location = remote.locationOf(path).toString().getBytes(UTF_8);
    return HexFormat.of().formatHex(Hashing.xxh3_128().hashBytesTo128Bits(location).toByteArray())
        + "-";
  }

  @Override
  public OutputStream create(String path) {
    forget(path);
    return remote.create(path);
  }

  @Override
  public void delete(String path) {
    remote.delete(path);
    forget(path);
  }

  @Override
  public List<Entry> list(String folder) {
    return remote.list(folder);
  }

  @Override
  public void forget(String path) {
    blocks.removeAll(nameOf(path));
  }

  @Override
  public FileStore uncached() {
    return remote;
  }

  @Override
  public void close() {
    blocks.close();
    remote.close();
  }
}
