package io.tidecube.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RecentCodesTest {
  @Test
  void codesAreThoseOfFirstAppearanceWhateverTheLengthOrNeighbours() {
    SplittableRandom random = new SplittableRandom(1);
    RecentCodes codes = new RecentCodes(new BytesDictionary(), 64);
    Map<ByteBuffer, Integer> seen = new HashMap<>();
    for (int i = 0; i < 50_000; i++) {
      byte[] bytes = new byte[20];
      bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(-3, 17);
      int from = random.nextInt(bytes.length);
      int to = random.nextInt(from, bytes.length + 1);
      assertThat(codes.codeOf(bytes, from, to))
          .isEqualTo(
              seen.computeIfAbsent(ByteBuffer.wrap(bytes, from, to - from), first -> seen.size()));
    }
  }
}
