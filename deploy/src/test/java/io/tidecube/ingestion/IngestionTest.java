package io.tidecube.ingestion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.CubeState;
import io.tidecube.catalog.Gap;
import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.StreamCommit;
import io.tidecube.flink.EmbeddedFlink;
import io.tidecube.flink.Flink;
import io.tidecube.ingestion.IngestionStatus.State;
import io.tidecube.job.JobServices;
import io.tidecube.kafka.KafkaAddress;
import io.tidecube.testing.FlakyStore;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A real broker, MiniCluster and store. Each test has a topic and a cube named {@link #name}. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class IngestionTest {
  private static final long MEMORY_BYTES = 1 << 20;
  private static final MeterRegistry METERS = new SimpleMeterRegistry();
  private static final AtomicInteger TESTS = new AtomicInteger();

  /** Runs once, just before the next writer fences the last. */
  private static final AtomicReference<Runnable> BEFORE_FENCING = new AtomicReference<>();

  /** Whether new jobs are built as for a cluster. */
  private static volatile boolean shuffled;

  @TempDir static Path folder;
  private static EmbeddedBroker broker;
  private static Admin admin;
  private static Producer<String, String> producer;
  private static FlakyStore store;
  private static Catalog catalog;
  private static Ingestion ingestion;

  private final String name = "cube" + TESTS.incrementAndGet();
  private final Feed feed = new Feed(name);

  @BeforeAll
  static void start() throws IOException {
    broker = EmbeddedBroker.start(folder.resolve("kafka"), 0);
    admin =
        Admin.create(Map.of("bootstrap.servers", broker.address(), "enable.metrics.push", false));
    producer = Feed.producer(broker.address(), Map.of());
    store = new FlakyStore(StoreAddress.local(folder.resolve("store")));
    catalog = store.open(Clock.systemUTC());
    Files.createDirectories(folder.resolve("flink/left-by-a-kill"));
    startIngestion(2);
  }

  private static void startIngestion(int parallelism) {
    var settings =
        new Ingestion.Settings(
            new JobServices.Address(
                StoreAddress.local(folder.resolve("store")), new KafkaAddress(broker.address())),
            switchable(new EmbeddedFlink(folder.resolve("flink"), parallelism)),
            parallelism,
            hooked(new Leadership.Sole(catalog)),
            MEMORY_BYTES);
    ingestion = Ingestion.start(catalog, settings, METERS);
  }

  private static Flink switchable(Flink real) {
    return new Flink() {
      @Override
      public boolean isOneProcess() {
        return !shuffled;
      }

      @Override
      public Submitted submit(StreamGraph job) throws Exception {
        return real.submit(job);
      }

      @Override
      public void stop() throws Exception {
        real.stop();
      }
    };
  }

  private static Leadership hooked(Leadership real) {
    InvocationHandler calls =
        (proxy, method, arguments) -> {
          if (method.getName().equals("startWriter")) {
            Optional.ofNullable(BEFORE_FENCING.getAndSet(null)).ifPresent(Runnable::run);
            return real.startWriter((String) arguments[0]);
          }
          return method.invoke(real, arguments);
        };
    return (Leadership)
        Proxy.newProxyInstance(
            Leadership.class.getClassLoader(), new Class<?>[] {Leadership.class}, calls);
  }

  @AfterEach
  void dropCubes() {
    shuffled = false;
    store.recover();
    catalog.snapshots().forEach(cube -> catalog.cubes().drop(cube.name()));
    ingestion.reconcile();
  }

  @AfterAll
  static void stop() {
    ingestion.close();
    producer.close();
    admin.close();
    catalog.close();
    broker.close();
  }

  private void createTopic(int partitions) throws Exception {
    admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1))).all().get();
  }

  private void apply(String cubeFile) {
    catalog.cubes().apply(cubeFile);
    ingestion.reconcile();
  }

  private void begin(int partitions) throws Exception {
    createTopic(partitions);
    apply(feed.cubeFile(name, "earliest"));
    sendAndCheck(partitions, 100);
  }

  private void sendAndCheck(int partitions, int events) {
    feed.send(producer, partitions, events);
    feed.awaitIn(catalog, name);
  }

  private CubeSnapshot snapshot() {
    return catalog.snapshot(name);
  }

  private IngestionStatus awaitStatus(Predicate<IngestionStatus> wanted) {
    return await()
        .atMost(Duration.ofSeconds(60))
        .pollInterval(Duration.ofMillis(20))
        .until(() -> ingestion.status(snapshot()), wanted);
  }

  private String awaitFailure() {
    return awaitStatus(
            status ->
                snapshot().state().mode() == CubeState.Mode.FAILED
                    && status.state() == State.FAILED)
        .error();
  }

  @Test
  void aLastCommitOfThePreviousWriterIsNotTakenForAGap() throws Exception {
    begin(1);
    BEFORE_FENCING.set(
        () -> {
          feed.sendUncounted(producer, 1, 5);
          var read = Map.of(0, new StreamCommit.Range(100, 105));
          catalog
              .commits()
              .commit(
                  catalog.cubes().startWriter(snapshot().uuid()),
                  new StreamCommit(read, new RecordCounts(0, 0, 0, 5, 0), List.of(), List.of(), 0));
        });
    catalog.cubes().startWriter(snapshot().uuid());
    await().atMost(Duration.ofSeconds(60)).until(() -> snapshot().counts().filtered() == 5);

    sendAndCheck(1, 100);
    assertThat(snapshot().progress().gaps()).isEmpty();
  }

  private double restarts() {
    return METERS.get("tidecube.ingestion.restarts").tag("cube", name).functionCounter().count();
  }

  @Test
  void waitsForItsTopicAndAccountsForEveryRecord() throws Exception {
    apply(feed.cubeFile(name, "earliest") + "retention: 36500d");
    assertThat(awaitStatus(status -> status.error() != null).error())
        .contains(name + " does not exist");
    assertThat(admin.listTopics().names().get()).doesNotContain(name);

    producer.send(new ProducerRecord<>(name, 1, "key", "{\"cut")).get();
    awaitStatus(status -> status.state() == State.DEGRADED);
    producer.send(new ProducerRecord<>(name, 0, "key", null)).get();
    producer.send(new ProducerRecord<>(name, 0, null, "{\"ts\":\"1800-01-01\"}")).get();
    sendAndCheck(4, 5000);

    assertThat(snapshot().counts()).isEqualTo(new RecordCounts(5000, 1, 1, 0, 1));
    assertThat(ingestion.status(snapshot()))
        .isEqualTo(new IngestionStatus(State.RUNNING, null, 0, 0));
    assertThat(catalog.rejects().list(snapshot().uuid(), Long.MAX_VALUE, 10).get(0).reject())
        .usingRecursiveComparison()
        .isEqualTo(
            new Reject(
                1,
                0,
                "key".getBytes(UTF_8),
                "{\"cut".getBytes(UTF_8),
                "The record is cut off: its JSON ends too soon."));

    assertThat(folder.resolve("flink/left-by-a-kill")).doesNotExist();
    assertThat(restarts()).isZero();
    assertThat(METERS.get("tidecube.ingestion.memory.bytes").gauge().value()).isZero();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesBetweenBarriersWhenMemoryIsShort(boolean asOnACluster) throws Exception {
    shuffled = asOnACluster;
    createTopic(2);
    feed.send(producer, 2, 80_000);
    apply(feed.cubeFile(name, "earliest"));
    feed.awaitIn(catalog, name);

    assertThat((long) snapshot().segments().size())
        .isGreaterThan(2 * snapshot().progress().sequence());
  }

  @Test
  void keepsAFloodOfLargeRejectsWhole() throws Exception {
    begin(1);
    SplittableRandom random = new SplittableRandom(1);
    String last = "";
    for (int i = 0; i < 20; i++) {
      byte[] noise = new byte[600_000];
      random.nextBytes(noise);
      last = Base64.getEncoder().encodeToString(noise);
      producer.send(new ProducerRecord<>(name, last)).get();
    }
    sendAndCheck(1, 10);

    assertThat(snapshot().counts().rejected()).isEqualTo(20);
    assertThat(catalog.rejects().list(snapshot().uuid(), Long.MAX_VALUE, 1).get(0).reject().value())
        .isEqualTo(last.getBytes(UTF_8));
  }

  @Test
  void countsOnceThroughACrashAtEachStepOfACommitWhileAnIdleCubeWritesNothing() throws Exception {
    Feed idle = new Feed("idle");
    apply(idle.cubeFile("idle", "earliest"));
    idle.send(producer, 1, 10);
    idle.awaitIn(catalog, "idle");
    CubeSnapshot untouched = catalog.snapshot("idle");
    begin(1);
    store.stepOnlyAtCommits();
    int crashes = 0;
    // Two dictionaries and a segment, each a file and a commit, and each of those has two steps.
    for (int step = 0; step < 12; step++) {
      crashes += crashAfter(step, 1) ? 1 : 0;
    }
    assertThat(crashes).isEqualTo(12);
    assertThat(catalog.snapshot("idle")).isEqualTo(untouched);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void countsOnceThroughCrashesOfParallelTasks(boolean asOnACluster) throws Exception {
    shuffled = asOnACluster;
    begin(2);
    store.stepOnlyAtCommits();
    for (int step : new int[] {3, 10, 17, 21}) {
      assertThat(crashAfter(step, 2)).isTrue();
    }
  }

  private boolean crashAfter(int step, int partitions) {
    double restarts = restarts();
    long version = snapshot().progress().sequence();
    store.crashAfter(step);
    feed.send(producer, partitions, 60);
    await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(10))
        .until(
            () ->
                store.crashed()
                    ? restarts() > restarts
                    : snapshot().progress().sequence() > version + 1);
    boolean crashed = store.crashed();
    store.recover();
    feed.awaitIn(catalog, name);
    return crashed;
  }

  @Test
  void pausesResumesAndFollowsAChangedDefinition() throws Exception {
    begin(2);
    catalog.cubes().pause(name);
    feed.send(producer, 2, 40);
    IngestionStatus paused = awaitStatus(status -> status.lagSeconds() > 0.6);
    assertThat(paused.state()).isEqualTo(State.PAUSED);
    assertThat(paused.lag()).isEqualTo(40);

    ingestion.resume(name, false);
    feed.awaitIn(catalog, name);
    apply(
        feed.cubeFile(name, "earliest")
            .replace("v: bigint", "v: {type: bigint, on_error: set_null}"));
    sendAndCheck(2, 40);
    assertThat(snapshot().segments())
        .anyMatch(segment -> segment.lineage().definitionVersion() == 2);

    catalog.cubes().drop(name);
    apply(feed.cubeFile(name, "earliest"));
    feed.awaitIn(catalog, name);
  }

  @Test
  void readsOnlyCommittedTransactionsAndPassesTheirMarkers() throws Exception {
    begin(2);
    try (var transactions = Feed.producer(broker.address(), Map.of("transactional.id", name))) {
      transactions.initTransactions();
      transactions.beginTransaction();
      feed.send(transactions, 2, 20);
      assertThat(ingestion.status(snapshot()).lag()).isZero();
      transactions.commitTransaction();
      feed.awaitIn(catalog, name);

      transactions.beginTransaction();
      feed.sendUncounted(transactions, 2, 30);
      transactions.abortTransaction();
    }

    await().until(() -> snapshot().progress().offsets().equals(Map.of(0, 77L, 1, 77L)));
    feed.awaitIn(catalog, name);
  }

  @Test
  void readsAnAddedPartitionFromItsStartEvenWhenStartingAtTheLatest() throws Exception {
    createTopic(1);
    feed.sendUncounted(producer, 1, 10);
    apply(feed.cubeFile(name, "latest"));
    sendAndCheck(1, 50);

    admin.createPartitions(Map.of(name, NewPartitions.increaseTo(3))).all().get();
    sendAndCheck(3, 90);
  }

  @Test
  void latestReadsAllOfATopicThatIsYoungerThanTheCube() {
    apply(feed.cubeFile(name, "latest"));
    catalog.cubes().pause(name);
    feed.send(producer, 4, 40);
    ingestion.resume(name, false);
    feed.awaitIn(catalog, name);
  }

  @Test
  void expiredOffsetsFailTheCubeUntilTheGapIsAccepted() throws Exception {
    begin(1);
    catalog.cubes().pause(name);
    feed.sendUncounted(producer, 1, 25);
    feed.send(producer, 1, 10);
    admin
        .deleteRecords(Map.of(new TopicPartition(name, 0), RecordsToDelete.beforeOffset(125)))
        .all()
        .get();

    for (int attempt = 0; attempt < 2; attempt++) {
      ingestion.resume(name, false);
      assertThat(awaitFailure())
          .contains("offsets 100 to 124 expired", "tidecube resume " + name + " --accept-gap");
    }
    ingestion.resume(name, true);

    feed.awaitIn(catalog, name);
    assertThat(snapshot().progress().gaps())
        .singleElement()
        .extracting(Gap::from, Gap::to)
        .containsExactly(100L, 125L);
  }

  @Test
  void aDamagedBatchFailsTheCubeAfterAllBeforeItUntilTheGapIsAccepted() throws Exception {
    createTopic(1);
    Path log = folder.resolve("kafka/" + name + "-0/00000000000000000000.log");
    try (var whole = Feed.producer(broker.address(), Map.of("linger.ms", 60_000))) {
      feed.send(whole, 1, 100);
      feed.sendUncounted(whole, 1, 25);
      try (FileChannel file = FileChannel.open(log, StandardOpenOption.WRITE)) {
        file.write(ByteBuffer.wrap("damage".getBytes(UTF_8)), file.size() - 20);
      }
      feed.send(whole, 1, 10);
    }
    apply(feed.cubeFile(name, "earliest"));

    assertThat(awaitFailure())
        .contains(
            "partition 0, offsets 100 to 124 are damaged",
            "tidecube resume " + name + " --accept-gap");
    assertThat(snapshot().counts().accepted()).isEqualTo(100);
    ingestion.resume(name, true);
    feed.awaitIn(catalog, name);
    assertThat(snapshot().progress().gaps())
        .singleElement()
        .extracting(Gap::from, Gap::to)
        .containsExactly(100L, 125L);
  }

  @Test
  void aRecreatedTopicFailsTheCubeEvenIfItIsLongerAtOnce() throws Exception {
    begin(1);
    admin.deleteTopics(List.of(name)).all().get();
    createTopic(1);
    try (var fresh = Feed.producer(broker.address(), Map.of())) {
      feed.send(fresh, 1, 300);
    }

    assertThat(awaitFailure()).contains("deleted and created again");
    assertThat(snapshot().counts().total()).isEqualTo(100);
    ingestion.resume(name, true);

    feed.awaitIn(catalog, name);
    assertThat(snapshot().progress().gaps()).hasSize(1);
  }

  @Test
  void thirtyCubesRunAtOnceAndGoOnAtAnotherParallelism() throws Exception {
    createTopic(3);
    List<String> names = IntStream.range(0, 30).mapToObj(i -> name + "_" + i).toList();
    names.forEach(each -> apply(feed.cubeFile(each, "earliest")));
    feed.send(producer, 3, 300);
    names.forEach(each -> feed.awaitIn(catalog, each));

    feed.send(producer, 3, 300);
    ingestion.close();
    startIngestion(3);

    names.forEach(each -> feed.awaitIn(catalog, each));
    feed.send(producer, 3, 30);
    names.forEach(each -> feed.awaitIn(catalog, each));
  }

  /** As after a power cut: the broker comes back without the end of its log, which grows again. */
  @Test
  @Order(Integer.MAX_VALUE)
  void aLogThatWasCutBackFailsTheCubeEvenIfItHasGrownAgain() throws Exception {
    begin(1);
    Path log = folder.resolve("kafka/" + name + "-0/00000000000000000000.log");
    byte[] shorter = Files.readAllBytes(log);
    sendAndCheck(1, 50);
    catalog.cubes().pause(name);
    int port = Integer.parseInt(broker.address().replaceAll(".*:", ""));
    broker.close();
    for (String index : List.of(".index", ".timeindex")) {
      Files.delete(log.resolveSibling("00000000000000000000" + index));
    }
    Files.write(log, shorter);
    ingestion.resume(name, false);
    assertThat(awaitStatus(status -> status.state() == State.WAITING).error())
        .contains("does not answer");
    catalog.cubes().pause(name);

    broker = EmbeddedBroker.start(folder.resolve("kafka"), port);
    try (var fresh = Feed.producer(broker.address(), Map.of())) {
      feed.send(fresh, 1, 80);
    }
    ingestion.resume(name, false);

    assertThat(awaitFailure())
        .contains("cut back to offset 100, after the cube had read up to 150");
    ingestion.resume(name, true);
    feed.awaitIn(catalog, name);
  }
}
