package io.tidecube.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.client.EventSender;
import io.tidecube.environment.Daemons;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.ByteArrayOutputStream;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;

/**
 * Fills a server with the {@link Shop} through the public API: its history as a backfill, and then
 * a stream that lasts until stopped.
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
              "Retention: who came eight days ago, and again a day and a week later",
              """
              SELECT device,
                     INTERSECT_COUNT(user_id, CURRENT_DATE - CAST(ts AS date), ARRAY[8]) AS visitors,
                     INTERSECT_COUNT(user_id, CURRENT_DATE - CAST(ts AS date), ARRAY[8, 7]) AS next_day,
                     INTERSECT_COUNT(user_id, CURRENT_DATE - CAST(ts AS date), ARRAY[8, 1]) AS next_week
              FROM shop WHERE ts >= CURRENT_DATE - 8 GROUP BY device ORDER BY visitors DESC"""));

  private static final String CUBE =
      """
      name: shop
      source: {topic: shop}
      time: {column: ts, grain: minute}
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
      # Periods close late, so that there are weeks and days to see on any date.
      compaction: {volatile_range: 30d}
      """;

  /** What faulty producers do to an event. */
  private static final List<UnaryOperator<String>> FAULTS =
      List.of(
          event -> event.replaceFirst("\"load_ms\":\\d+", "\"load_ms\":\"timeout\""),
          event -> event.replace("\"ts\":", "\"time\":"),
          event -> event.substring(0, event.length() / 2),
          event -> event.replace("}", ",\"revenue\":\"49,90 EUR\"}"));

  private static final int EVENTS_PER_FAULT = 1_000;
  private static final int EVENTS_PER_EARLY_FAULT = 40;

  /** The stream starts with this much of a backlog. */
  private static final Duration HEAD_START = Duration.ofMinutes(1);

  private static final Duration TICK = Duration.ofMillis(100);

  private final Instant sale;
  private final LocalDate daysFrom;
  private final LocalDate weeksFrom;
  private final Shop shop;
  private final CompletableFuture<byte[]> history;
  private long streamed;
  private volatile boolean stopped;

  /** Starts making up the history, in the background. */
  public Demo(Instant now) {
    sale = now.minus(HEAD_START);
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);
    daysFrom = today.minusDays(3).with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
    weeksFrom = daysFrom.minusDays(7).withDayOfMonth(1);
    shop = new Shop(weeksFrom.minusMonths(2).atStartOfDay().toInstant(ZoneOffset.UTC), sale);
    history =
        CompletableFuture.supplyAsync(
            () -> {
              ByteArrayOutputStream lines = new ByteArrayOutputStream();
              shop.runUntil(sale, event -> lines.writeBytes((event + "\n").getBytes(UTF_8)));
              return lines.toByteArray();
            });
  }

  /** Returns once the history can be queried, and events are being sent. */
  public void start(ApiClient api, String brokers) {
    api.apply(CUBE);
    api.upload(
        "cubes/shop/backfill?name=history.jsonl&wait=true",
        "application/octet-stream",
        out -> out.write(history.join()));
    Daemons.named("demo-stream").newThread(() -> stream(brokers)).start();
  }

  /** Returns once the history is in months, weeks and days. */
  public void compact(ApiClient api) {
    compact(api, "month", LocalDate.EPOCH, weeksFrom);
    compact(api, "week", weeksFrom, daysFrom);
    compact(api, "day", daysFrom, LocalDate.ofInstant(sale, ZoneOffset.UTC));
  }

  private static void compact(ApiClient api, String level, LocalDate from, LocalDate to) {
    api.post(
        "cubes/shop/compact",
        Map.of("level", level, "from", from.toString(), "to", to.toString(), "wait", true));
  }

  /** Returns once streamed events can be queried. */
  public void awaitStream(ApiClient api) throws InterruptedException {
    while (true) {
      JsonNode status = api.get("cubes/shop/status");
      if (status.path("state").asText().equals("failed")) {
        throw new TidecubeException(ErrorCode.INTERNAL, status.path("error").asText());
      }
      if (status.path("rejected").asLong() >= FAULTS.size()) {
        return;
      }
      Thread.sleep(TICK.toMillis());
    }
  }

  private void stream(String brokers) {
    try (EventSender sender = new EventSender(brokers, "shop")) {
      while (!stopped) {
        shop.runUntil(Instant.now(), event -> sender.send(perhapsFaulty(event).getBytes(UTF_8)));
        LockSupport.parkNanos(TICK.toNanos());
      }
    }
  }

  /** Each fault comes once early on, and then rarely. */
  private String perhapsFaulty(String event) {
    int period =
        ++streamed <= (long) FAULTS.size() * EVENTS_PER_EARLY_FAULT
            ? EVENTS_PER_EARLY_FAULT
            : EVENTS_PER_FAULT;
    return streamed % period == 0
        ? FAULTS.get((int) (streamed / period % FAULTS.size())).apply(event)
        : event;
  }

  public void stop() {
    stopped = true;
  }
}
