package io.tidecube.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.query.pushdown.CubeTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.plan.SqlPlanner;
import java.util.List;

/**
 * Plans by their text and by the cubes that the caller can see, which are all that they can name.
 */
final class PlanCache {
  private static final long MAX_CACHED_CHARACTERS = 1_000_000;
  private static final int CHARACTERS_OF_OVERHEAD = 200;
  private static final int MAX_PLANNERS = 64;

  private record Definition(String uuid, int version) {}

  private record Key(SqlPlanner planner, String sql, List<SqlType> declared) {}

  private final Cache<List<Definition>, SqlPlanner> planners =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANNERS).build();
  private final Cache<Key, Plan> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_CHARACTERS)
          .<Key, Plan>weigher(
              (key, plan) -> key.sql.length() + key.declared.size() + CHARACTERS_OF_OVERHEAD)
          .build();

  Plan plan(String sql, List<SqlType> declared, List<CubeSnapshot> visible) {
    SqlPlanner planner =
        planners.get(
            visible.stream()
                .map(cube -> new Definition(cube.uuid(), cube.definitionVersion()))
                .toList(),
            unused ->
                new SqlPlanner(visible.stream().map(cube -> new CubeTable(cube.cube())).toList()));
    return plans.get(new Key(planner, sql, declared), unused -> planner.plan(sql, declared));
  }
}
