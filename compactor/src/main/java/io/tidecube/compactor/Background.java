package io.tidecube.compactor;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.InputsAlreadyReplacedException;
import io.tidecube.catalog.StopWritingException;
import io.tidecube.compactor.policy.Activity;
import io.tidecube.compactor.policy.Piece;
import io.tidecube.compactor.policy.Policy;
import io.tidecube.compactor.policy.Task;
import io.tidecube.compactor.policy.Timeline;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Level;
import io.tidecube.segment.Segment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the policy for every cube in turn, one task at a time. Light and heavy tasks have a lane
 * each, so that a long merge does not let any cube's live segments pile up.
 */
final class Background {
  /** The tasks that a worker takes, by the size of their inputs. */
  enum Lane {
    LIGHT,
    HEAVY
  }

  private static final Logger LOG = LoggerFactory.getLogger(Background.class);
  private static final long MAX_LIGHT_BYTES = 16 << 20;

  /** A smaller live segment is about to merge again, and its cuboids would be as large as it. */
  private static final long MIN_LIVE_BYTES_FOR_CUBOIDS = 1 << 20;

  private static final Duration RETRY_DELAY = Duration.ofMinutes(1);
  private static final Duration RETRY_AFTER_OUTAGE = Duration.ofSeconds(5);
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);

  private record Look(long version, Instant time) {}

  private final Catalog catalog;
  private final Claims claims;
  private final Worker worker;
  private final Lane lane;
  private final Predicate<String> leads;
  private final Map<String, Instant> lastSeal = new HashMap<>();
  private final Map<String, Look> foundNothing = new HashMap<>();

  /** When each may be tried again. */
  private final Map<String, Instant> failedInputs = new HashMap<>();

  private int turn;

  Background(Catalog catalog, Claims claims, Worker worker, Lane lane, Predicate<String> leads) {
    this.leads = leads;
    this.catalog = catalog;
    this.claims = claims;
    this.worker = worker;
    this.lane = lane;
  }

  static Activity activity(CubeSnapshot cube, Instant now, Instant lastSeal) {
    Instant lastCommit = Objects.requireNonNullElse(cube.progress().lastCommit(), Instant.EPOCH);
    return new Activity(
        Duration.between(lastCommit, now),
        cube.progress().backlog(),
        Duration.between(lastSeal, now));
  }

  /** Tries one task of the next cube that has any, and tells whether there was one. */
  boolean runOne() {
    List<CubeSnapshot> cubes = catalog.snapshots();
    Instant now = catalog.clock().instant();
    Set<String> uuids = cubes.stream().map(CubeSnapshot::uuid).collect(Collectors.toSet());
    lastSeal.keySet().retainAll(uuids);
    foundNothing.keySet().retainAll(uuids);
    failedInputs
        .values()
        .removeIf(until -> until.isBefore(now) || until.isAfter(now.plus(RETRY_DELAY)));
    List<String> busy = catalog.jobs().busyCubes();
    for (int tried = 0; tried < cubes.size(); tried++) {
      turn = (turn + 1) % cubes.size();
      CubeSnapshot cube = cubes.get(turn);
      Look last = foundNothing.get(cube.uuid());
      // A job in another process has no claims here, so all of its cube is left to it.
      if (!leads.test(cube.uuid())
          || (last != null && last.version == cube.version() && recent(last.time, LOOK_AGAIN, now))
          || (busy.contains(cube.uuid()) && !claims.anyIn(cube.uuid()))) {
        continue;
      }
      Optional<Claims.Claim> claim =
          claims.tryClaim(cube.uuid(), (fresh, free) -> next(fresh, free, now));
      if (claim.isPresent()) {
        run(claim.get(), now);
        return true;
      }
      foundNothing.put(cube.uuid(), new Look(cube.version(), now));
    }
    return false;
  }

  private static boolean recent(Instant time, Duration span, Instant now) {
    return Duration.between(time, now).abs().compareTo(span) < 0;
  }

  private List<Task> next(CubeSnapshot cube, List<Segment> free, Instant now) {
    List<Segment> segments =
        free.stream().filter(segment -> !failedInputs.containsKey(segment.id())).toList();
    Activity activity = activity(cube, now, lastSeal.computeIfAbsent(cube.uuid(), unused -> now));
    Policy policy =
        new Policy(
            cube.cube().compaction(),
            Timeline.of(cube.cube(), now),
            activity,
            lane == Lane.LIGHT ? MAX_LIGHT_BYTES : Long.MAX_VALUE);
    List<Task> merges = new ArrayList<>(Tasks.rawExpiry(cube.cube(), segments, now));
    merges.addAll(Tasks.byShape(segments, policy::plan));
    List<Task> mine = firstInLane(merges);
    if (!mine.isEmpty() || activity.catchingUp()) {
      return mine;
    }
    Set<String> merging =
        merges.stream()
            .flatMap(task -> task.inputs().stream())
            .map(Piece::id)
            .collect(Collectors.toSet());
    return firstInLane(
        Tasks.cuboids(
            cube,
            segments.stream()
                .filter(segment -> !merging.contains(segment.id()))
                .filter(
                    segment ->
                        segment.level() != Level.LIVE
                            || (activity.quiet() && segment.bytes() >= MIN_LIVE_BYTES_FOR_CUBOIDS))
                .toList()));
  }

  private List<Task> firstInLane(List<Task> tasks) {
    return tasks.stream()
        .filter(task -> (task.bytes() <= MAX_LIGHT_BYTES) == (lane == Lane.LIGHT))
        .limit(1)
        .toList();
  }

  private void run(Claims.Claim claim, Instant now) {
    Task task = claim.tasks.get(0);
    boolean rootsOnly =
        task.reason() == Task.Reason.MERGE_LIVE
            && (task.bytes() < MIN_LIVE_BYTES_FOR_CUBOIDS
                || activity(claim.cube, now, now).catchingUp());
    try (claim) {
      worker.run(
          claim.cube,
          task,
          rootsOnly ? List.of() : claim.cube.plan(),
          rows -> {
            if (claim.revoked()) {
              throw new WorkStoppedException();
            }
          });
      if (task.reason() == Task.Reason.SEAL) {
        lastSeal.put(claim.cube.uuid(), now);
      }
    } catch (WorkStoppedException | InputsAlreadyReplacedException | StopWritingException dropped) {
      worker.giveUpLease();
    } catch (RuntimeException | OutOfMemoryError failure) {
      Duration delay =
          failure instanceof TidecubeException known && known.code() == ErrorCode.UNAVAILABLE
              ? RETRY_AFTER_OUTAGE
              : RETRY_DELAY;
      LOG.warn(
          "Could not compact cube {}. Trying again in {} s.",
          claim.cube.name(),
          delay.toSeconds(),
          failure);
      task.inputs()
          .forEach(piece -> failedInputs.put(piece.id(), catalog.clock().instant().plus(delay)));
      worker.giveUpLease();
    }
  }
}
