package io.tidecube.ingestion;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Seats;
import io.tidecube.catalog.Writer;
import java.util.Map;

/** Decides which cubes this process ingests, and tells it of the others. */
public interface Leadership {
  /** Whether it could ever lead a cube. */
  boolean stands();

  /** As last learnt, so it may be wrong for a moment. */
  boolean leads(String cubeUuid);

  /** Throws {@link StopWritingException} unless this process leads the cube now. */
  Writer.Ingestion startWriter(String cubeUuid);

  /** Tells other processes of a cube that this one leads. */
  void publish(String cubeUuid, Seats.Report report);

  /** What the leaders have published, by their cubes' UUIDs. */
  Map<String, Seats.Report> reports();

  /** Takes the seats of new cubes now, rather than within a second. */
  void refresh();

  /** That of a process that has a store to itself. It writes nothing. */
  record Sole(Catalog catalog) implements Leadership {
    @Override
    public boolean stands() {
      return true;
    }

    @Override
    public boolean leads(String cubeUuid) {
      return true;
    }

    @Override
    public Writer.Ingestion startWriter(String cubeUuid) {
      return catalog.cubes().startWriter(cubeUuid);
    }

    @Override
    public void publish(String cubeUuid, Seats.Report report) {}

    @Override
    public Map<String, Seats.Report> reports() {
      return Map.of();
    }

    @Override
    public void refresh() {}
  }
}
