package io.tidecube.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import io.tidecube.environment.Daemons;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The continuous reader. Each answer must be possible, and hold all that any earlier answer or
 * status held. The only error that it takes is "unavailable".
 */
final class Watcher implements AutoCloseable {
  private static final long REST_MILLIS = 400;

  private final Oracle oracle;
  private final ApiClient api;
  private final Thread thread;
  private final Map<String, Integer> prefixes = new HashMap<>();
  private final Map<String, Long> counters = new HashMap<>();
  private final AtomicLong answers = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();
  private volatile boolean closed;

  Watcher(Oracle oracle, ApiClient api, Consumer<Throwable> onFailure) {
    this.oracle = oracle;
    this.api = api;
    thread = Daemons.named("watcher").newThread(this::watch);
    thread.setUncaughtExceptionHandler((ended, failure) -> onFailure.accept(failure));
    thread.start();
  }

  private void watch() {
    while (!closed) {
      try {
        status();
        read();
      } catch (TidecubeException refusal) {
        if (refusal.code() != ErrorCode.UNAVAILABLE) {
          throw refusal;
        }
        refusals.incrementAndGet();
      }
      Waiting.sleep(REST_MILLIS);
    }
  }

  /** The cube's status, whose counters have not fallen and do not exceed what was sent. */
  JsonNode status() {
    Map<String, Long> before = copy(counters);
    JsonNode status = api.get("cubes/events/status");
    oracle
        .counters()
        .forEach(
            (name, sent) -> {
              long now = status.required(name).asLong();
              assertThat(now).as(name).isBetween(before.getOrDefault(name, 0L), sent);
              synchronized (this) {
                counters.merge(name, now, Math::max);
              }
            });
    return status;
  }

  /** Asks, checks the answer, and gives the events that the cube has of each lane. */
  Map<String, Integer> read() {
    Map<String, Integer> before = copy(prefixes);
    long accepted = copy(counters).getOrDefault("accepted", 0L);
    boolean cache = answers.get() % 4 != 0;
    Map<String, Integer> now =
        oracle.check(api.post("sql", Map.of("sql", Oracle.QUERY, "cache", cache)));
    before.forEach(
        (lane, length) ->
            assertThat(now.getOrDefault(lane, 0))
                .as("the count of lane %s, which must not go down", lane)
                .isGreaterThanOrEqualTo(length));
    assertThat(now.values().stream().mapToLong(length -> length).sum())
        .as("the events in an answer, after a status that counted them")
        .isGreaterThanOrEqualTo(accepted);
    synchronized (this) {
      now.forEach((lane, length) -> prefixes.merge(lane, length, Math::max));
    }
    answers.incrementAndGet();
    return now;
  }

  private synchronized <T> Map<String, T> copy(Map<String, T> seen) {
    return Map.copyOf(seen);
  }

  long answers() {
    return answers.get();
  }

  long refusals() {
    return refusals.get();
  }

  @Override
  public void close() {
    closed = true;
  }
}
