package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.segment.Segment;
import java.util.List;

/**
 * One cube at one moment. Its files stay readable for {@link CommittedFiles#GRACE} after they are
 * replaced.
 *
 * @param version rises with every change, and is never repeated in a store
 * @param plan the cuboids, roots aside, that compacted segments should have
 * @param segments the current ones, by their earliest event
 * @param bytes the size of all current files, dictionaries included
 */
public record CubeSnapshot(
    String uuid,
    long version,
    Cube cube,
    int definitionVersion,
    CubeState state,
    StreamProgress progress,
    List<Cuboid> plan,
    List<Segment> segments,
    long bytes) {
  public String name() {
    return cube.name();
  }

  public RecordCounts counts() {
    return progress.counts();
  }
}
