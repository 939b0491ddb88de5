package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.segment.Lineage;
import java.io.Serializable;

/** The right to commit files to one cube, until it is fenced. */
public sealed interface Writer extends Serializable {
  String cubeUuid();

  /** A cube's one stream writer. It is fenced when the cube's epoch rises. */
  record Ingestion(String cubeUuid, long epoch, int definitionVersion, Cube cube)
      implements Writer {
    /** The lineage of the segments that it writes. */
    public Lineage lineage() {
      return Lineage.uncommitted(Lineage.Origin.STREAM, definitionVersion);
    }
  }

  /** Work under one of the {@link Leases}. It is fenced when the lease ends. */
  record Leased(String cubeUuid, String lease) implements Writer {}
}
