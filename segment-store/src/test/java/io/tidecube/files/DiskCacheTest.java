package io.tidecube.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final int BLOCK = 8000;
  private static final long ROOM_FOR_THREE = 3 * 8192L;

  @TempDir Path root;

  private static ByteBuffer block(int seed) {
    byte[] bytes = new byte[BLOCK];
    new Random(seed).nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  private Path fileOf(String name) {
    return root.resolve("cache-0/" + name + ".block");
  }

  private List<String> stored() throws IOException {
    try (Stream<Path> files = Files.list(root.resolve("cache-0"))) {
      return files
          .map(file -> file.getFileName().toString().replace(".block", ""))
          .filter(name -> !name.startsWith("lock"))
          .sorted()
          .toList();
    }
  }

  @Test
  void dropsTheLeastRecentlyUsedAndKeepsTheRestOverARestart() throws IOException {
    try (DiskCache cache = DiskCache.open(root, ROOM_FOR_THREE)) {
      IntStream.range(0, 3).forEach(i -> cache.put("b" + i, block(i)));
      assertThat(cache.get("b0")).isEqualTo(block(0));
      cache.put("b3", block(3));
      cache.put("huge", ByteBuffer.allocate(4 * BLOCK));
      assertThat(stored()).containsExactly("b0", "b2", "b3");
    }
    try (DiskCache cache = DiskCache.open(root, ROOM_FOR_THREE)) {
      assertThat(cache.get("b3")).isEqualTo(block(3));
    }
    DiskCache.open(root, 8192).close();
    assertThat(stored()).hasSize(1);
  }

  @Test
  void aTornOrMisplacedBlockIsMissing() throws IOException {
    try (DiskCache cache = DiskCache.open(root, 1 << 20)) {
      cache.put("whole", block(1));
    }
    byte[] whole = Files.readAllBytes(fileOf("whole"));
    byte[] zeroed = Arrays.copyOf(Arrays.copyOf(whole, 4096), whole.length);
    for (byte[] torn : List.of(new byte[0], new byte[4], Arrays.copyOf(whole, 4096), zeroed)) {
      Files.write(fileOf("whole"), torn);
      Files.write(fileOf("other"), whole);
      try (DiskCache cache = DiskCache.open(root, 1 << 20)) {
        assertThat(cache.get("whole")).isNull();
        assertThat(cache.get("other")).isNull();
      }
      assertThat(stored()).isEmpty();
    }
  }

  @Test
  void goesOnWhenTheDiskIsFull() throws IOException {
    Path full = Path.of("/dev/full");
    assumeTrue(Files.exists(full));
    try (DiskCache cache = DiskCache.open(root, 1 << 20)) {
      cache.put("old", block(0));
      cache.put("recent", block(1));
      Files.createSymbolicLink(fileOf("new"), full);
      cache.put("new", block(2));
      assertThat(cache.get("new")).isNull();
      assertThat(stored()).containsExactly("recent");
      cache.put("new", block(2));
      assertThat(cache.get("new")).isEqualTo(block(2));
    }
  }

  @Test
  void usersOfOneFolderKeepApart() throws IOException {
    try (DiskCache first = DiskCache.open(root, 8192);
        DiskCache second = DiskCache.open(root, 8192)) {
      first.put("a", block(1));
      second.put("a", block(2));
      assertThat(first.get("a")).isEqualTo(block(1));
      assertThat(second.get("a")).isEqualTo(block(2));
    }
  }
}
