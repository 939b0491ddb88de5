package io.tidecube.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Tables;
import io.tidecube.cube.Lookup;
import io.tidecube.query.pushdown.CubeTable;
import io.tidecube.query.pushdown.LookupTable;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.plan.SqlPlanner;
import java.util.List;
import java.util.stream.Stream;

/**
 * Plans by their text and by the tables that the caller can see, which are all that they can name.
 */
final class PlanCache {
  private static final long MAX_CACHED_CHARACTERS = 1_000_000;
  private static final int CHARACTERS_OF_OVERHEAD = 200;
  private static final int MAX_PLANNERS = 64;

  private record Definition(String uuid, int version) {}

  private record Visible(List<Definition> cubes, List<Lookup> lookups) {}

  private record Key(SqlPlanner planner, String sql, List<SqlType> declared) {}

  private final Cache<Visible, SqlPlanner> planners =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_PLANNERS).build();
  private final Cache<Key, Plan> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_CACHED_CHARACTERS)
          .<Key, Plan>weigher(
              (key, plan) -> key.sql.length() + key.declared.size() + CHARACTERS_OF_OVERHEAD)
          .build();

  Plan plan(String sql, List<SqlType> declared, Tables visible) {
    List<Lookup> lookups = visible.lookups().stream().map(LookupSnapshot::lookup).toList();
    SqlPlanner planner =
        planners.get(
            new Visible(
                visible.cubes().stream()
                    .map(cube -> new Definition(cube.uuid(), cube.definitionVersion()))
                    .toList(),
                lookups),
            unused ->
                new SqlPlanner(
                    Stream.<SqlTable>concat(
                            visible.cubes().stream().map(cube -> new CubeTable(cube.cube())),
                            lookups.stream().map(LookupTable::new))
                        .toList()));
    return plans.get(new Key(planner, sql, declared), unused -> planner.plan(sql, declared));
  }
}
