package io.tidecube.compactor.planner;

import io.tidecube.cuboid.Cuboid;
import io.tidecube.measure.Measure;
import io.tidecube.segment.Part;
import java.util.Map;

/** What a cuboid takes, or would take, over all of a cube's segments. */
record Size(long rows, long bytes, Map<Measure, Long> measureBytes) {
  long cost(Cuboid need) {
    return Part.cost(rows, need, measureBytes::get);
  }
}
