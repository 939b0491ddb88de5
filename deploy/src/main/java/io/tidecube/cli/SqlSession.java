package io.tidecube.cli;

import io.tidecube.client.ApiClient;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where queries go, and how their answers are shown.
 *
 * @param zone null for that of the cube
 */
record SqlSession(ApiClient api, ResultFormat format, @Nullable String zone, boolean cache) {
  void ask(Terminal terminal, String sql) {
    Map<String, @Nullable Object> request = new HashMap<>();
    request.put("sql", sql);
    request.put("zone", zone);
    request.put("cache", cache);
    format.print(terminal, api.post("sql", request));
  }

  SqlSession showing(ResultFormat other) {
    return new SqlSession(api, other, zone, cache);
  }
}
