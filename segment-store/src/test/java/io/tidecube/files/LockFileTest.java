package io.tidecube.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LockFileTest {
  private static final int HELD = 3;

  @TempDir Path folder;

  /** Another process, which tries a lock and ends. */
  static final class Rival {
    private Rival() {}

    public static void main(String[] args) throws IOException {
      System.exit(LockFile.tryLock(Path.of(args[0])).isPresent() ? 0 : HELD);
    }
  }

  private static int rivalFor(Path file) throws IOException, InterruptedException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            Rival.class.getName(),
            file.toString())
        .start()
        .waitFor();
  }

  @Test
  void aRefusalInThisProcessLeavesTheLockHeldAgainstOthers() throws Exception {
    Path file = folder.resolve("lock");
    try (LockFile held = LockFile.tryLock(file).orElseThrow()) {
      assertThat(LockFile.tryLock(file)).isEmpty();
      assertThat(LockFile.tryLock(file)).isEmpty();
      assertThat(rivalFor(file)).isEqualTo(HELD);
    }
    assertThat(rivalFor(file)).isZero();
  }
}
