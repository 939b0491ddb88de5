package io.tidecube.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.testing.processes.Child;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;

/** A cluster with a cube, its feed, its reader and its oracle: all that a fault works with. */
final class Trial {
  final Waiting waiting = new Waiting();
  final Oracle oracle = new Oracle();
  final Cluster cluster;
  final Feed feed;
  final Watcher watcher;
  final SplittableRandom random;

  private final List<String> rejectsSeen = new ArrayList<>();
  private int lanes;

  Trial(Cluster cluster, long seed, Deque<AutoCloseable> parts) throws Exception {
    this.cluster = cluster;
    random = new SplittableRandom(seed);
    feed = new Feed(cluster.kafka.address(), oracle, random.nextLong(), waiting::fail);
    parts.push(feed);
    feed.burst(2000);
    cluster.controls.get(0).api().apply(Oracle.CUBE);
    watcher = new Watcher(oracle, cluster.query.api(), waiting::fail);
    parts.push(watcher);
  }

  <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  void sleepUpTo(int millis) {
    Waiting.sleep(random.nextInt(millis));
  }

  String newLane(String kind) {
    return kind + "-" + ++lanes;
  }

  /** A call to the query server, which is made again while that is unavailable. */
  JsonNode call(String path, Map<String, ?> arguments) {
    return waiting.answer(path, () -> cluster.query.api().post(path, arguments));
  }

  /** The control process that runs ingestion: the one that renews the leader's lease. */
  Cluster.Member leader() throws Exception {
    AtomicReference<Cluster.Member> leader = new AtomicReference<>();
    waiting.until(
        "a leader",
        () -> {
          CatalogProxy.Trap trap =
              cluster.catalogProxy.holdMention(cluster.leadersLease().orElse("none"));
          int port = trap.sprung.completeOnTimeout(0, 5, TimeUnit.SECONDS).get();
          cluster.controls.stream()
              .filter(control -> port > 0 && cluster.catalogProxy.owns(control.process(), port))
              .forEach(leader::set);
          trap.release();
          return leader.get() != null;
        });
    return leader.get();
  }

  /** Waits until a trap has sprung, and gives the process that it holds. */
  Child heldBy(CatalogProxy.Trap trap) throws Exception {
    int port = waiting.value("the trap springs", trap.sprung);
    return cluster.workers().stream()
        .filter(process -> cluster.catalogProxy.owns(process, port))
        .findAny()
        .orElseThrow();
  }

  JsonNode ingestionJob() {
    AtomicReference<JsonNode> job = new AtomicReference<>();
    waiting.until(
        "Flink runs the present writer's job and no other",
        () -> {
          cluster.ingestionJob().ifPresent(job::set);
          return job.get() != null;
        });
    return job.get();
  }

  /** Waits until a later writer has started, and has committed. */
  String awaitWriterAfter(long epoch) throws SQLException {
    waiting.until("a writer after epoch " + epoch, () -> cluster.epoch() > epoch);
    long accepted = waiting.answer("the status", watcher::status).path("accepted").asLong();
    waiting.until("a new commit", () -> watcher.status().path("accepted").asLong() > accepted);
    return "epoch " + epoch + " to " + cluster.epoch();
  }

  /** Stops the feed, and waits for the exact answer with every record counted. */
  void settle() {
    feed.stop();
    Map<String, Long> counters = oracle.counters();
    waiting.until(
        "a running cube with " + counters,
        () -> {
          JsonNode status = watcher.status();
          return status.path("state").asText().equals("running")
              && counters.keySet().stream()
                  .allMatch(name -> status.path(name).asLong() == counters.get(name));
        });
    assertThat(waiting.answer("an answer", watcher::read)).isEqualTo(oracle.sizes());
    checkRejects();
    ingestionJob();
    assertThat(cluster.processes())
        .filteredOn(process -> !process.isAlive())
        .extracting(Child::name)
        .as("processes that ended by themselves")
        .isEmpty();
    waiting.check();
  }

  /** Reads those that are new, whole. */
  private void checkRejects() {
    List<String> sent = oracle.rejects();
    List<String> fresh = new ArrayList<>();
    for (int left; (left = sent.size() - rejectsSeen.size() - fresh.size()) > 0; ) {
      String page =
          "cubes/events/rejects?limit="
              + Math.min(left, 1000)
              + "&before="
              + (sent.size() - fresh.size() + 1);
      JsonNode rejects =
          waiting.answer("rejects", () -> cluster.query.api().get(page)).path("rejects");
      assertThat(rejects)
          .isNotEmpty()
          .allSatisfy(reject -> assertThat(reject.path("reason").asText()).isNotBlank());
      rejects.forEach(reject -> fresh.add(reject.path("record").asText()));
    }
    assertThat(digests(fresh))
        .as("rejects")
        .isEqualTo(digests(sent.subList(rejectsSeen.size(), sent.size())));
    rejectsSeen.addAll(fresh);
  }

  /** A message must not hold 10 MB. */
  private static List<String> digests(List<String> records) {
    return records.stream()
        .map(
            text ->
                text.length() < 100
                    ? text
                    : UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString())
        .sorted()
        .toList();
  }

  /** Queues a compaction of everything, and gives the job's id. */
  String compact(String level) {
    return call("cubes/events/compact", Map.of("level", level)).path("id").asText();
  }

  JsonNode awaitJob(String id) {
    waiting.until(
        "job " + id + " ends", () -> cluster.query.api().get("jobs/" + id).hasNonNull("ended"));
    return waiting.answer("job " + id, () -> cluster.query.api().get("jobs/" + id));
  }

  void checkSessions() {
    JsonNode reply = call("sql", Map.of("sql", "SELECT COUNT(DISTINCT session_id) FROM events"));
    assertThat(reply.path("rows").get(0).get(0).asLong())
        .as("sessions")
        .isEqualTo(oracle.sessions());
  }
}
