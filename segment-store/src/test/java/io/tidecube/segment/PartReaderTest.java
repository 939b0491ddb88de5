package io.tidecube.segment;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.Column;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.files.FileStore;
import io.tidecube.files.LocalFileStore;
import io.tidecube.testing.TestEvents;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartReaderTest {
  @TempDir Path folder;

  @Test
  void aSmallColumnIsKeptAtItsFirstUseAndALargeOneAtItsSecond() {
    Cube cube =
        CubeFile.parse(
            "{name: c, time: {column: ts, grain: day}, columns: {a: varchar}, dimensions: [a]}",
            null);
    FileStore files = new LocalFileStore(folder);
    List<Object[]> events =
        IntStream.range(0, 100)
            .mapToObj(n -> new Object[] {Instant.EPOCH, (n + " ").repeat(3000)})
            .toList();
    Segment segment = new TestEvents(cube).segment(new FileSink(files, "c/"), events);
    RowGroup rows = new PartReader(files, 1 << 24).rowGroups(segment.parts().get(0)).get(0);

    Column small = rows.open().column(0);
    Column large = rows.open().column(1);
    Column largeAgain = rows.open().column(1);

    assertThat(rows.open().column(0)).isSameAs(small);
    assertThat(largeAgain).isNotSameAs(large).isSameAs(rows.open().column(1));
  }
}
