package io.tidecube.ingestion;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Seats;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.catalog.Writer;
import io.tidecube.environment.Daemons;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's part in choosing each cube's leader. It takes the seats that are free, and keeps
 * them until it is closed or fails to renew its lease for a term.
 */
public final class Election implements Leadership, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Election.class);
  private static final Duration LONGEST_BEAT = Duration.ofSeconds(1);
  private static final int BEATS_PER_TERM = 4;

  private record Held(String lease, Set<Seats.Seat> seats) {}

  private final Catalog catalog;
  private final Duration term;
  private final Set<Seats.Duty> duties;
  private final Predicate<CubeSnapshot> wanted;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Daemons.named("tidecube-election"));
  private volatile @Nullable Held held;

  private Election(
      Catalog catalog, Duration term, Set<Seats.Duty> duties, Predicate<CubeSnapshot> wanted) {
    this.catalog = catalog;
    this.term = term;
    this.duties = duties;
    this.wanted = wanted;
  }

  /** Stands for some duties of some cubes. With no duties, it only reads what leaders publish. */
  @SuppressWarnings("FutureReturnValueIgnored") // Each beat logs its own failure.
  public static Election join(
      Catalog catalog, Duration term, Set<Seats.Duty> duties, Predicate<CubeSnapshot> wanted) {
    Election election = new Election(catalog, term, duties, wanted);
    if (!duties.isEmpty()) {
      long beat = Math.min(LONGEST_BEAT.toMillis(), term.toMillis() / BEATS_PER_TERM);
      election.timer.scheduleWithFixedDelay(election::refresh, 0, beat, TimeUnit.MILLISECONDS);
    }
    return election;
  }

  @Override
  public synchronized void refresh() {
    if (duties.isEmpty() || timer.isShutdown()) {
      return;
    }
    try {
      Held before = held;
      if (before == null) {
        before = new Held(catalog.leases(term).take(), Set.of());
        held = before;
      }
      Set<Seats.Seat> seats =
          catalog.snapshots().stream()
              .filter(wanted)
              .flatMap(cube -> duties.stream().map(duty -> new Seats.Seat(cube.uuid(), duty)))
              .collect(Collectors.toSet());
      held = new Held(before.lease, catalog.seats().stand(before.lease, term, seats));
    } catch (StopWritingException ended) {
      LOG.warn("This process leads no cube for now. {}", ended.getMessage());
      held = null;
    } catch (RuntimeException | OutOfMemoryError failure) {
      LOG.debug("Could not renew this process's lease, and will try again", failure);
    }
  }

  public boolean holds(String cubeUuid, Seats.Duty duty) {
    Held now = held;
    return now != null && now.seats.contains(new Seats.Seat(cubeUuid, duty));
  }

  @Override
  public boolean stands() {
    return duties.contains(Seats.Duty.INGESTION);
  }

  @Override
  public boolean leads(String cubeUuid) {
    return holds(cubeUuid, Seats.Duty.INGESTION);
  }

  @Override
  public Writer.Ingestion startWriter(String cubeUuid) {
    Held now = held;
    if (now == null) {
      throw new StopWritingException("This process leads no cube.");
    }
    return catalog.seats().startWriter(cubeUuid, now.lease);
  }

  @Override
  public void publish(String cubeUuid, Seats.Report report) {
    Held now = held;
    if (now != null) {
      catalog.seats().publish(cubeUuid, now.lease, report);
    }
  }

  @Override
  public Map<String, Seats.Report> reports() {
    return catalog.seats().reports();
  }

  /** Frees its seats at once. */
  @Override
  public synchronized void close() {
    timer.shutdown();
    Held last = held;
    held = null;
    if (last != null) {
      catalog.leases().end(last.lease);
    }
  }
}
