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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartReaderTest {
  @TempDir Path folder;

  @Test
  void aColumnIsKeptAtItsFirstUseOrItsSecondGlance() {
    Cube cube =
        CubeFile.parse(
            "{name: c, time: {column: ts, grain: day}, columns: {a: integer}, dimensions: [a]}",
            null);
    FileStore files = new LocalFileStore(folder);
    Segment segment =
        new TestEvents(cube)
            .segment(
                new FileSink(files, "c/"), List.<Object[]>of(new Object[] {Instant.EPOCH, 1L}));
    RowGroup rows = new PartReader(files, 1 << 20).rowGroups(segment.parts().get(0)).get(0);

    Column opened = rows.open().column(0);
    Column firstGlance = rows.glance().column(1);
    Column secondGlance = rows.glance().column(1);

    assertThat(rows.glance().column(0)).isSameAs(opened);
    assertThat(secondGlance).isNotSameAs(firstGlance).isSameAs(rows.open().column(1));
  }
}
