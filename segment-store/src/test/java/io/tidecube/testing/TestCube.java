package io.tidecube.testing;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.catalog.Writer;
import io.tidecube.cube.Cube;
import java.util.List;
import java.util.Map;

/** A cube in a catalog, fed with boxed rows in place of a topic. */
public final class TestCube {
  private final Catalog catalog;
  private final String uuid;
  private TestEvents events;
  private Writer.Ingestion writer;

  /** Applies the file, and starts a writer. */
  public TestCube(Catalog catalog, String cubeFile) {
    this.catalog = catalog;
    uuid = catalog.cubes().apply(cubeFile).uuid();
    writer = catalog.cubes().startWriter(uuid);
    events = new TestEvents(writer.cube());
  }

  public Cube cube() {
    return writer.cube();
  }

  public Writer.Ingestion writer() {
    return writer;
  }

  public void restartWriter() {
    writer = catalog.cubes().startWriter(uuid);
  }

  /** Forces a new definition, which later rows must follow. */
  public void change(String cubeFile) {
    catalog.cubes().apply(cubeFile, true);
    restartWriter();
    events = events.of(writer.cube());
  }

  public CubeSnapshot snapshot() {
    return catalog.findByUuid(uuid).orElseThrow();
  }

  /** Commits one live segment. Each row is an Instant, then a value for each of the columns. */
  public void commit(List<Object[]> rows) {
    catalog.commits().commit(writer, prepare(rows));
  }

  /** Writes the rows' files, as the next records of partition 0, and commits nothing. */
  public StreamCommit prepare(List<Object[]> rows) {
    long from = snapshot().progress().offsets().getOrDefault(0, 0L);
    return new StreamCommit(
        Map.of(0, new StreamCommit.Range(from, from + rows.size())),
        new RecordCounts(rows.size(), 0, 0, 0, 0),
        List.of(events.segment(catalog.sink(writer), rows)),
        List.of(),
        0);
  }
}
