package io.tidecube.query.routing;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.segment.Level;
import java.util.Map;

/**
 * What a query read from one cuboid.
 *
 * @param segments how many segments of each level
 * @param reason why no smaller cuboid served
 */
public record Route(
    String cube, Cuboid cuboid, Map<Level, Integer> segments, long rows, String reason) {
  @Override
  public String toString() {
    return "Read "
        + rows
        + " rows of "
        + cube
        + " from the cuboid "
        + cuboid
        + ", in segments "
        + segments
        + ": "
        + reason;
  }
}
