package io.tidecube.catalog;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which process looks after each cube. A seat is held under one of the {@link Leases}, and is free
 * once that has ended. Seats only keep processes from undoing each other's work: it is epochs and
 * leases that fence writers.
 */
public final class Seats {
  /** What a leader does for a cube. */
  public enum Duty {
    INGESTION,
    COMPACTION
  }

  /** The right to one duty for one cube. */
  public record Seat(String cubeUuid, Duty duty) {}

  /**
   * What only the leader of a cube's ingestion can know.
   *
   * @param restarts its job's, after a failure, since this leader took over
   */
  public record Report(String state, @Nullable String error, long restarts) {}

  private final Database database;

  Seats(Database database) {
    this.database = database;
  }

  /**
   * Extends a lease, ends those that have expired, takes the wanted seats that are free, and gives
   * all that the lease now holds.
   *
   * @throws StopWritingException if the lease has ended
   */
  public Set<Seat> stand(String lease, Duration term, Set<Seat> wanted) {
    return database.write(
        transaction -> {
          Leases.check(transaction, lease);
          Leases.renew(transaction, lease, term);
          Leases.endExpired(transaction);
          transaction.update("DELETE FROM seats WHERE lease NOT IN (SELECT id FROM leases)");
          Set<Seat> free = new HashSet<>(wanted);
          transaction.query("SELECT cube, duty FROM seats", Seats::seat).forEach(free::remove);
          for (Seat seat : free) {
            transaction.update(
                "INSERT INTO seats SELECT uuid, ?, ?, NULL FROM cubes WHERE uuid = ?",
                seat.duty,
                lease,
                seat.cubeUuid);
          }
          return Set.copyOf(
              transaction.query(
                  "SELECT cube, duty FROM seats WHERE lease = ?", Seats::seat, lease));
        });
  }

  private static Seat seat(ResultSet row) throws SQLException {
    return new Seat(row.getString("cube"), Duty.valueOf(row.getString("duty")));
  }

  /**
   * As {@link Cubes#startWriter}, for the cube's leader alone.
   *
   * @throws StopWritingException also if the lease does not hold the seat
   */
  public Writer.Ingestion startWriter(String cubeUuid, String lease) {
    return database.write(
        transaction -> {
          Leases.check(transaction, lease);
          if (transaction
              .texts(
                  "SELECT cube FROM seats WHERE cube = ? AND duty = ? AND lease = ?",
                  cubeUuid,
                  Duty.INGESTION,
                  lease)
              .isEmpty()) {
            throw new StopWritingException("Another process leads the cube.");
          }
          return Cubes.startWriter(transaction, cubeUuid);
        });
  }

  /** Does nothing unless the lease holds the seat. */
  public void publish(String cubeUuid, String lease, Report report) {
    database.change(
        transaction ->
            transaction.update(
                "UPDATE seats SET report = ? WHERE cube = ? AND duty = ? AND lease = ?",
                Json.write(report),
                cubeUuid,
                Duty.INGESTION,
                lease));
  }

  /** The last report of each leader whose lease has not expired, by its cube's UUID. */
  public Map<String, Report> reports() {
    return database
        .lookUp(
            transaction ->
                transaction.query(
                    "SELECT cube, report FROM seats JOIN leases ON id = lease WHERE report IS NOT NULL AND expires_at >= ?",
                    row -> Map.entry(row.getString(1), Json.read(row.getString(2), Report.class)),
                    transaction.now()))
        .stream()
        .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
