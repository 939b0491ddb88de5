package io.tidecube.query.pushdown;

import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.scan.Scanner;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.Segment;
import java.util.List;
import java.util.function.Function;

/**
 * What one execution reads cubes with.
 *
 * @param segments gives a cube's segments as of the execution's snapshot
 * @param checkCancelled throws to stop the execution
 */
public record CubeAccess(
    Function<Cube, List<Segment>> segments,
    PinnedLookups lookups,
    PartReader reader,
    Scanner scanner,
    boolean cachePartials,
    int maxRows,
    Runnable checkCancelled,
    Trace trace) {
  void checkGroups(int groups) {
    if (groups > maxRows) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "The query has more than " + maxRows + " groups. Group by less, or narrow the filter.");
    }
  }
}
