package io.tidecube.query;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.compactor.merge.Progress;
import io.tidecube.compactor.merge.SegmentMerger;
import io.tidecube.cuboid.Cuboid;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import io.tidecube.segment.Segment;
import io.tidecube.testing.TestCube;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** One cube in a real catalog, compacted by hand, behind a query service. */
final class TestStore implements AutoCloseable {
  final Catalog catalog;
  final TestCube cube;
  final QueryService service;

  TestStore(Path folder, String cubeFile) {
    this(folder, cubeFile, QueryLimits.forThisMachine());
  }

  TestStore(Path folder, String cubeFile, QueryLimits limits) {
    catalog = Catalog.open(StoreAddress.local(folder));
    cube = new TestCube(catalog, cubeFile);
    service = new QueryService(catalog, new SimpleMeterRegistry(), limits);
  }

  void compact(Level level, List<Cuboid> plan) {
    compact(level, plan, segment -> true, 1 << 28);
  }

  void compact(Level level, List<Cuboid> plan, Predicate<Segment> chosen, long memoryBytes) {
    List<Segment> inputs = cube.snapshot().segments().stream().filter(chosen).toList();
    SegmentMerger merger =
        new SegmentMerger(cube.cube(), catalog.sink(cube.writer()), memoryBytes, Progress.IGNORED);
    catalog
        .segments()
        .replace(
            cube.writer(),
            inputs,
            merger.merge(inputs, day -> Period.of(level, day, cube.cube().time().zone()), plan));
  }

  static QueryRequest request(String sql, ZoneId zone, boolean useCache) {
    return new QueryRequest(sql, zone, useCache, List.of(), Identity.LOCAL);
  }

  QueryResult query(String sql, ZoneId zone) {
    return service.execute(request(sql, zone, false));
  }

  QueryResult query(String sql) {
    return query(sql, null);
  }

  /** The rows as text, such as {@code [[a, 1], [b, null]]}. */
  String rows(String sql) {
    return Arrays.deepToString(query(sql).rows().toArray());
  }

  @Override
  public void close() {
    service.close();
    catalog.close();
  }
}
