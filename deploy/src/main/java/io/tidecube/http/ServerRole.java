package io.tidecube.http;

import io.javalin.config.RoutesConfig;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.List;
import java.util.Locale;

/** The work that a server of a cluster can be given. Every server answers the other calls. */
public enum ServerRole {
  /** Supervises ingestion, compaction and loads. */
  CONTROL(
      "load data",
      CubeCalls.CUBE + "/backfill",
      CubeCalls.CUBE + "/refresh",
      CubeCalls.CUBE + "/rejects/replay"),
  QUERY("run queries", "/api/sql", "/kylin/api/query");

  private final String work;

  @SuppressWarnings("ImmutableEnumChecker") // It is a List.of.
  private final List<String> paths;

  ServerRole(String work, String... paths) {
    this.work = work;
    this.paths = List.of(paths);
  }

  /** Has the calls that need this role fail. */
  void refuse(RoutesConfig routes) {
    for (String path : paths) {
      routes.beforeMatched(
          path,
          request -> {
            throw new TidecubeException(
                ErrorCode.NOT_SUPPORTED,
                "This server does not %s. Use one whose --roles include %s.".formatted(work, this));
          });
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
