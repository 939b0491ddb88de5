package io.tidecube.catalog;

import io.tidecube.catalog.Job.State;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The queue of jobs, and the last ones to have ended. A job runs under one of the {@link Leases}.
 */
public final class Jobs {
  private static final int MAX_ENDED = 200;
  private static final int MAX_WAITING = 200;
  private static final String FREE =
      "SELECT * FROM jobs WHERE ended_at IS NULL AND resumable = 1 AND (lease IS NULL OR lease NOT IN (SELECT id FROM leases))"
          + " AND cube NOT IN (SELECT cutter.cube "
          + Cuts.OPEN
          + ") ORDER BY number LIMIT 1";
  static final String REDEFINED = "The cube's definition changed while this job ran. Run it again.";

  private final Database database;

  Jobs(Database database) {
    this.database = database;
  }

  /** Queues a job for any compactor, and for another if that one stops. */
  public Job submit(String cubeName, Job.Request request) {
    return insert(cubeName, request, null);
  }

  /** Queues a job that only the holder of a lease can run. It fails if the lease ends first. */
  public Job submitUnder(String lease, String cubeName, Job.Request request) {
    return insert(cubeName, request, lease);
  }

  private Job insert(String cubeName, Job.Request request, @Nullable String lease) {
    return database.write(
        transaction -> {
          String uuid = Cubes.existing(transaction, cubeName);
          if (transaction.texts("SELECT id FROM jobs WHERE ended_at IS NULL").size()
              >= MAX_WAITING) {
            throw new TidecubeException(
                ErrorCode.LIMIT_EXCEEDED,
                MAX_WAITING + " jobs are waiting already. Wait for some, or cancel them.");
          }
          transaction.update(
              "DELETE FROM jobs WHERE ended_at IS NOT NULL AND id NOT IN"
                  + " (SELECT id FROM jobs WHERE ended_at IS NOT NULL ORDER BY ended_at DESC, number DESC LIMIT ?)",
              MAX_ENDED);
          String id = UUID.randomUUID().toString();
          transaction.update(
              "INSERT INTO jobs SELECT ?, COALESCE(MAX(number), 0) + 1, ?, ?, ?, ?, ?, 0, NULL, ?, NULL, ?, NULL, NULL FROM jobs",
              id,
              uuid,
              CubeRow.definition(transaction, uuid).name(),
              Json.write(request),
              State.QUEUED,
              lease,
              transaction.now(),
              lease == null ? 1 : 0);
          if (request.kind() == Job.Kind.REFRESH || request.kind() == Job.Kind.REBUILD) {
            Cuts.open(transaction, uuid, id);
          }
          return get(transaction, id);
        });
  }

  /** A missing job is the user's error. */
  public Job get(String id) {
    return database.lookUp(transaction -> get(transaction, id));
  }

  /** Newest first. */
  public List<Job> list() {
    return database.lookUp(
        transaction -> transaction.query("SELECT * FROM jobs ORDER BY number DESC", Jobs::read));
  }

  /** Ends a job, unless it has ended. The steps that it has committed stay. */
  public Job cancel(String id) {
    return database.write(
        transaction -> {
          transaction.update(
              "UPDATE jobs SET state = ?, error = ?, ended_at = ? WHERE id = ? AND ended_at IS NULL",
              State.CANCELLED,
              "It was cancelled.",
              transaction.now(),
              id);
          return get(transaction, id);
        });
  }

  static void cancelAll(Transaction transaction, String cubeUuid) {
    transaction.update(
        "UPDATE jobs SET state = ?, error = ?, ended_at = ? WHERE cube = ? AND ended_at IS NULL",
        State.CANCELLED,
        "The cube was dropped.",
        transaction.now(),
        cubeUuid);
  }

  /**
   * Ends the job of a lease along with its last commit, so that it cannot be seen to fail after.
   */
  static void succeed(Transaction transaction, String lease, String result) {
    transaction.update(
        "UPDATE jobs SET state = ?, result = ?, ended_at = ?, progress = 1 WHERE lease = ? AND ended_at IS NULL",
        State.SUCCEEDED,
        result,
        transaction.now(),
        lease);
  }

  /**
   * Fails and fences a cube's running jobs that decode events, since its definition has changed.
   */
  static void failLoads(Transaction transaction, String cubeUuid) {
    String running = " WHERE cube = ? AND resumable = 0 AND state = ?";
    transaction.update(
        "DELETE FROM leases WHERE id IN (SELECT lease FROM jobs" + running + ")",
        cubeUuid,
        State.RUNNING);
    transaction.update(
        "UPDATE jobs SET state = ?, error = ?, error_code = ?, ended_at = ?" + running,
        State.FAILED,
        REDEFINED,
        ErrorCode.CONFLICT,
        transaction.now(),
        cubeUuid,
        State.RUNNING);
  }

  /** Fails the jobs that nobody can pick up, and whose lease has ended. */
  static void failAbandoned(Transaction transaction) {
    transaction.update(
        "UPDATE jobs SET state = ?, error = ?, error_code = ?, ended_at = ? WHERE ended_at IS NULL AND resumable = 0"
            + " AND lease NOT IN (SELECT id FROM leases)",
        State.FAILED,
        "The server stopped while it ran. Run it again.",
        ErrorCode.UNAVAILABLE,
        transaction.now());
  }

  /** Throws {@link StopWritingException} if the job of a lease has ended, as by being cancelled. */
  static void checkNotEnded(Transaction transaction, String lease) {
    if (!transaction
        .texts(
            "SELECT id FROM jobs WHERE lease = ? AND resumable = 0 AND ended_at IS NOT NULL", lease)
        .isEmpty()) {
      throw new StopWritingException("The job was cancelled.");
    }
  }

  /** Whether a job is queued, or was running under a lease that has ended. */
  public boolean anyFree() {
    return database.lookUp(transaction -> transaction.first(FREE, Jobs::read)).isPresent();
  }

  /** The UUIDs of the cubes that a compactor's job is working on. */
  public List<String> busyCubes() {
    return database.lookUp(
        transaction ->
            transaction.texts(
                "SELECT cube FROM jobs WHERE ended_at IS NULL AND resumable = 1 AND lease IN (SELECT id FROM leases)"));
  }

  /** Starts the oldest free job. */
  public Optional<Job> claim(String lease) {
    return database.write(
        transaction -> {
          Leases.check(transaction, lease);
          return transaction
              .first(FREE, Jobs::read)
              .map(
                  job -> {
                    transaction.update(
                        "UPDATE jobs SET state = ?, lease = ? WHERE id = ?",
                        State.RUNNING,
                        lease,
                        job.id());
                    return get(transaction, job.id());
                  });
        });
  }

  /** Records progress, and tells whether the job should go on under this lease. */
  public boolean report(String id, String lease, double progress) {
    return database.write(
        transaction ->
            transaction.update(
                    "UPDATE jobs SET state = ?, progress = ? WHERE id = ? AND lease = ? AND ended_at IS NULL",
                    State.RUNNING,
                    progress,
                    id,
                    lease)
                == 1);
  }

  /**
   * Ends a job that is still this lease's: with a failure as failed, and otherwise as done.
   *
   * @param result what it did, as a JSON object
   */
  public void finish(
      String id, String lease, @Nullable Throwable failure, @Nullable String result) {
    ErrorCode code = failure instanceof TidecubeException known ? known.code() : null;
    String error =
        failure == null ? null : code == null ? failure.toString() : failure.getMessage();
    database.change(
        transaction ->
            transaction.update(
                "UPDATE jobs SET state = ?, error = ?, error_code = ?, result = ?, ended_at = ?, progress = COALESCE(?, progress)"
                    + " WHERE id = ? AND lease = ? AND ended_at IS NULL",
                error == null ? State.SUCCEEDED : State.FAILED,
                error,
                code,
                result,
                transaction.now(),
                error == null ? Double.valueOf(1) : null,
                id,
                lease));
  }

  private static Job get(Transaction transaction, String id) {
    return transaction
        .first("SELECT * FROM jobs WHERE id = ?", Jobs::read, id)
        .orElseThrow(
            () ->
                new TidecubeException(
                    ErrorCode.NOT_FOUND,
                    "There is no job "
                        + id
                        + ". Only the last "
                        + MAX_ENDED
                        + " to have ended are kept."));
  }

  private static Job read(ResultSet row) throws SQLException {
    return new Job(
        row.getString("id"),
        row.getString("cube"),
        row.getString("cube_name"),
        Json.read(row.getString("request"), Job.Request.class),
        State.valueOf(row.getString("state")),
        row.getDouble("progress"),
        row.getString("error"),
        Optional.ofNullable(row.getString("error_code")).map(ErrorCode::valueOf).orElse(null),
        row.getString("result"),
        Instant.ofEpochMilli(row.getLong("created_at")),
        row.getObject("ended_at") == null ? null : Instant.ofEpochMilli(row.getLong("ended_at")));
  }
}
