package io.tidecube.benchmarks;

import static io.tidecube.benchmarks.Benchmarks.print;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.EventSender;
import io.tidecube.cube.Cube;
import java.io.BufferedReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * An event's delay runs from when it was due to be sent, so that a slow sender hides nothing, to
 * the reply to the first query that is known to have counted it.
 */
@Command(
    name = "freshness",
    description = "Produce at a steady rate, and time events until a query counts them.")
final class FreshnessBenchmark implements Callable<Integer> {
  private static final int SAMPLES_PER_SECOND = 500;
  private static final long POLL_MILLIS = 10;
  private static final double PATIENCE_SECONDS = 120;

  @Mixin Workload workload;

  @Option(names = "--rate", paramLabel = "N", description = "Events per second.")
  int rate = 100_000;

  @Option(names = "--seconds", paramLabel = "S", description = "How long to measure.")
  int seconds = 30;

  @Option(names = "--warm-up", paramLabel = "S", description = "How long to produce before that.")
  int warmUp = 15;

  @Option(
      names = "--clients",
      paramLabel = "N",
      description =
          "Load the workload as history first, and have this many clients ask all queries every 5 s.")
  int clients;

  private record Sample(int partition, long offset, long dueNanos) {}

  private final Queue<Sample> unseen = new ConcurrentLinkedQueue<>();

  FreshnessBenchmark() {
    this(new Workload());
  }

  FreshnessBenchmark(Workload workload) {
    this.workload = workload;
  }

  @Override
  public Integer call() throws Exception {
    workload.events();
    try (var tidecube =
        new TidecubeProcess(workload, workload.emptyFolder("tidecube-freshness"), null)) {
      tidecube.api().apply(workload.cubeFile());
      if (clients > 0) {
        tidecube.sendFile();
        tidecube.compact();
        IntStream.range(0, workload.queries().size()).forEach(tidecube::ask);
        tidecube.optimize();
      }
      AtomicLong committed = new AtomicLong(tidecube.count());
      try (Dashboards dashboards =
          new Dashboards(clients, tidecube, workload, committed, Duration.ofSeconds(warmUp))) {
        return measure(tidecube, committed, dashboards);
      }
    }
  }

  private int measure(TidecubeProcess tidecube, AtomicLong committed, Dashboards dashboards)
      throws Exception {
    long history = committed.get();
    String brokers = tidecube.brokers();
    FutureTask<Long> producing = new FutureTask<>(() -> produce(brokers));
    new Thread(producing, "producer").start();
    long start = System.nanoTime();
    List<Double> delays = new ArrayList<>();
    long accepted = history;
    while (!producing.isDone() || accepted < history + producing.get() || !unseen.isEmpty()) {
      if (Benchmarks.secondsSince(start) > warmUp + seconds + PATIENCE_SECONDS) {
        throw new IllegalStateException("The server does not keep up: " + tidecube.status());
      }
      Thread.sleep(clients == 0 ? POLL_MILLIS : 5 * POLL_MILLIS);
      JsonNode status = tidecube.status();
      if (status.path("accepted").asLong() > accepted || producing.isDone()) {
        accepted = status.path("accepted").asLong();
        committed.set(accepted);
        if (tidecube.count() < accepted) {
          throw new IllegalStateException("A query counts fewer events than are committed");
        }
        collect(status.path("offsets"), delays);
      }
    }
    tidecube.requireCount(history + producing.get());

    print(
        "Produce to visible at %,d events/s for %d s, from %,d samples",
        rate, seconds, delays.size());
    Benchmarks.printPercentiles(delays);
    return clients == 0 || dashboards.report() ? 0 : 1;
  }

  private void collect(JsonNode offsets, List<Double> delays) {
    for (Iterator<Sample> samples = unseen.iterator(); samples.hasNext(); ) {
      Sample sample = samples.next();
      if (sample.offset < offsets.path(String.valueOf(sample.partition)).asLong()) {
        delays.add(1000 * Benchmarks.secondsSince(sample.dueNanos));
        samples.remove();
      }
    }
  }

  /** Sends the workload's events with the present time, going round as often as needed. */
  private long produce(String brokers) throws Exception {
    Cube cube = workload.cube();
    String timeKey = "\"" + cube.time().field().name() + "\":";
    Pattern time = Pattern.compile(Pattern.quote(timeKey) + "\\s*\\d+");
    long total = (long) rate * (warmUp + seconds);
    long sampleEvery = Math.max(1, rate / SAMPLES_PER_SECOND);
    try (EventSender sender = new EventSender(brokers, cube.source().topic())) {
      long start = System.nanoTime();
      for (long sent = 0; sent < total; ) {
        try (BufferedReader lines = workload.readEvents()) {
          for (String line; sent < total && (line = lines.readLine()) != null; sent++) {
            long due = start + (long) (sent * 1e9 / rate);
            while (due > System.nanoTime()) {
              LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
            }
            byte[] event =
                time.matcher(line)
                    .replaceFirst(timeKey + System.currentTimeMillis())
                    .getBytes(UTF_8);
            if (sent >= (long) rate * warmUp && sent % sampleEvery == 0) {
              sender.send(
                  event, place -> unseen.add(new Sample(place.partition(), place.offset(), due)));
            } else {
              sender.send(event);
            }
          }
        }
      }
      sender.flush();
    }
    return total;
  }
}
