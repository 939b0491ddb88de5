package io.tidecube.faults;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Sends seeded records to the topic, and tells the oracle of each. The producer is idempotent and
 * never gives up, so Kafka gets each record once and in order, whatever is killed.
 */
final class Feed implements AutoCloseable {
  static final String TOPIC = "events";
  static final int PARTITIONS = 4;

  private static final int TICK_MILLIS = 100;
  private static final int RECORDS_PER_TICK = 10;

  private final String brokers;
  private final Oracle oracle;
  private final SplittableRandom random;
  private final Consumer<Throwable> onFailure;
  private final Instant today = Instant.now().truncatedTo(ChronoUnit.DAYS);
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final ScheduledFuture<?> ticks;
  private final Admin admin;
  private Producer<String, String> producer;
  private int partitions = PARTITIONS;
  private int generation;
  private int users = 100;
  private boolean flowing;
  private boolean regularsOnly;

  Feed(String brokers, Oracle oracle, long seed, Consumer<Throwable> onFailure) {
    this.brokers = brokers;
    this.oracle = oracle;
    this.onFailure = onFailure;
    random = new SplittableRandom(seed);
    admin = Admin.create(connection());
    producer = newProducer(Map.of());
    ticks = clock.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  private Map<String, Object> connection() {
    return new HashMap<>(Map.of("bootstrap.servers", brokers, "enable.metrics.push", false));
  }

  Producer<String, String> newProducer(Map<String, Object> more) {
    Map<String, Object> settings = connection();
    settings.put("delivery.timeout.ms", Integer.MAX_VALUE);
    settings.put("max.block.ms", 600_000);
    settings.put("max.in.flight.requests.per.connection", 1);
    settings.put("max.request.size", 16 << 20);
    settings.put("batch.size", 256 << 10);
    settings.putAll(more);
    return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
  }

  Admin admin() {
    return admin;
  }

  private synchronized void tick() {
    try {
      if (flowing) {
        burst(RECORDS_PER_TICK);
      }
    } catch (RuntimeException failure) {
      onFailure.accept(failure);
    }
  }

  synchronized void start() {
    flowing = true;
  }

  /** Returns once Kafka has all that was sent, and at least one new event in each partition. */
  synchronized void stop() {
    flowing = false;
    for (int partition = 0; partition < partitions; partition++) {
      sendEvent(partition, usualSession(), "");
    }
    producer.flush();
  }

  /** Events, with some bad records and tombstones. */
  synchronized void burst(int records) {
    for (int sent = 0; sent < records; sent++) {
      int partition = random.nextInt(partitions);
      switch (random.nextInt(100)) {
        case 0 -> sendReject("{\"cut off\": " + random.nextLong());
        case 1 -> sendReject("{\"ts\": \"never\", \"n\": " + random.nextInt() + "}");
        case 2 -> {
          oracle.addTombstone();
          send(producer, partition, null);
        }
        default -> sendEvent(partition, usualSession(), "");
      }
    }
  }

  synchronized void sendReject(String record) {
    oracle.addReject(record);
    send(producer, random.nextInt(partitions), record);
  }

  synchronized void sendEvent(int partition, String session, String moreMembers) {
    String lane = "topic-" + generation + "-partition-" + partition;
    Event event = event(lane, oracle.size(lane) + 1, recentTime(), session);
    oracle.add(event);
    send(producer, partition, event.json(moreMembers));
  }

  /** Sends events that the cube must never show. */
  synchronized void sendDoomed(int partition, int count) {
    events("doomed", count).forEach(event -> send(producer, partition, event.json()));
    producer.flush();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the outcome.
  void send(Producer<String, String> through, int partition, @Nullable String record) {
    through.send(
        new ProducerRecord<>(TOPIC, partition, "key", record),
        (stored, failure) -> Optional.ofNullable(failure).ifPresent(onFailure));
  }

  /** A lane of recent events that the oracle has not heard of. */
  synchronized List<Event> events(String lane, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(number -> event(lane, number, recentTime(), usualSession()))
        .toList();
  }

  /** The same, from before all streamed events. */
  synchronized List<Event> history(String lane, int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(number -> event(lane, number, timeBetween(35, 30), usualSession()))
        .toList();
  }

  private Event event(String lane, int number, long millis, String session) {
    return new Event(
        lane,
        number,
        millis,
        random.nextInt(Oracle.COUNTRIES),
        nextUser(),
        random.nextInt(1 + random.nextInt(Oracle.ITEMS)),
        random.nextInt(-500, 20_000),
        session);
  }

  /** Text that hardly compresses. */
  synchronized String noise(int characters) {
    byte[] bytes = new byte[characters / 4 * 3];
    random.nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  /** New users keep coming, so the dictionary is written all the time. */
  private int nextUser() {
    if (regularsOnly) {
      return random.nextInt(10);
    }
    return random.nextInt(5) == 0 ? users++ : random.nextInt(users);
  }

  /** While it is set, the dictionary gets no new value. */
  synchronized void regularsOnly(boolean only) {
    regularsOnly = only;
  }

  private String usualSession() {
    return "s" + random.nextInt(3);
  }

  /** One in twenty is weeks late. */
  private long recentTime() {
    return timeBetween(random.nextInt(20) == 0 ? 20 : 1, -1);
  }

  private long timeBetween(int fromDaysAgo, int toDaysAgo) {
    return random.nextLong(
        today.minus(Duration.ofDays(fromDaysAgo)).toEpochMilli(),
        today.minus(Duration.ofDays(toDaysAgo)).toEpochMilli());
  }

  synchronized int partitions() {
    return partitions;
  }

  /** A new producer learns of the partitions at once. */
  synchronized void usePartitions(int count) {
    producer.close();
    producer = newProducer(Map.of());
    partitions = count;
  }

  /** Runs the deletion with no producer that would create the topic again, and opens new lanes. */
  synchronized void startAfresh(Runnable recreateTopic) {
    producer.close();
    recreateTopic.run();
    generation++;
    usePartitions(PARTITIONS);
  }

  @Override
  public void close() {
    ticks.cancel(true);
    clock.shutdownNow();
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }
}
