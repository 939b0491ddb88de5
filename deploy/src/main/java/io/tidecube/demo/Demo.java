package io.tidecube.demo;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.client.EventSender;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Fills a server with the {@link Shop}: first its history, then a stream that lasts until stopped.
 */
public final class Demo {
  /** A query worth showing. */
  public record Question(String title, String sql) {}

  public static final List<Question> QUESTIONS =
      List.of(
          new Question(
              "Top sellers, exactly",
              """
              SELECT product, SUM(revenue) AS revenue FROM shop
              GROUP BY product ORDER BY revenue DESC NULLS LAST LIMIT 5"""),
          new Question(
              "Unique users and buyers, exactly",
              """
              SELECT country, COUNT(DISTINCT user_id) AS users,
                     COUNT(DISTINCT user_id) FILTER (WHERE action = 'purchase') AS buyers
              FROM shop GROUP BY country ORDER BY users DESC LIMIT 5"""),
          new Question(
              "Retention: who came a week ago, and again yesterday",
              """
              SELECT device,
                     INTERSECT_COUNT(user_id, CURRENT_DATE - CAST(ts AS date), ARRAY[7]) AS week_ago,
                     INTERSECT_COUNT(user_id, CURRENT_DATE - CAST(ts AS date), ARRAY[7, 1]) AS came_back
              FROM shop GROUP BY device ORDER BY week_ago DESC"""));

  private static final String CUBE =
      """
      name: shop
      source: {topic: shop}
      time: {column: ts, format: epoch_millis, grain: minute}
      columns:
        user_id: varchar
        country: varchar
        device: varchar
        referrer: varchar
        action: varchar
        category: varchar
        product: varchar
        quantity: integer
        revenue: decimal(12,2)
        load_ms: integer
      dimensions: [country, device, referrer, action, category]
      measures:
        - sum(revenue)
        - sum(quantity)
        - count_distinct(user_id)
        - percentile(load_ms)
        - top_n(product, sum(revenue), 100)
      """;
  private static final Duration HISTORY = Duration.ofDays(28);
  private static final int HISTORY_EVENTS = 200_000;
  private static final Duration LIVE_INTERVAL = Duration.ofMillis(20);

  private final Shop shop = new Shop(1, 40_000, 2_000);
  private volatile boolean stopped;

  /** Returns once the history can be queried. */
  public void start(ApiClient api, String brokers) throws InterruptedException {
    EventSender sender = new EventSender(brokers, "shop");
    long start = System.currentTimeMillis() - HISTORY.toMillis();
    for (long event = 0; event < HISTORY_EVENTS; event++) {
      sender.send(shop.event(start + HISTORY.toMillis() * event / HISTORY_EVENTS));
    }
    sender.flush();
    api.apply(CUBE);
    while (true) {
      JsonNode status = api.get("cubes/shop/status");
      if (status.path("state").asText().equals("failed")) {
        throw new TidecubeException(ErrorCode.INTERNAL, status.path("error").asText());
      }
      if (status.path("accepted").asLong() + status.path("rejected").asLong() >= HISTORY_EVENTS) {
        break;
      }
      Thread.sleep(100);
    }
    Thread stream = new Thread(() -> stream(sender), "demo-stream");
    stream.setDaemon(true);
    stream.start();
  }

  private void stream(EventSender sender) {
    try (sender) {
      while (!stopped) {
        sender.send(shop.event(System.currentTimeMillis()));
        LockSupport.parkNanos(LIVE_INTERVAL.toNanos());
      }
    }
  }

  public void stop() {
    stopped = true;
  }
}
