package io.tidecube.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.cube.Cube;
import io.tidecube.segment.Segment;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The names of record components are part of the stored format, so renaming one fails here. */
class JsonTest {
  private static String stored(String name) throws IOException {
    try (InputStream in = JsonTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  @Test
  void readsTheDocumentsOfThisFormat() throws IOException {
    Cube cube = Json.read(stored("definition.json"), Cube.class);
    Segment segment = Json.read(stored("segment.json"), Segment.class, cube);
    assertThat(segment.base().cuboid()).isEqualTo(cube.roots().get(0));
    assertThat(cube.retention().rejects()).isEqualTo(Duration.ofDays(30));
    assertThat(segment.events()).isEqualTo(1);
  }
}
