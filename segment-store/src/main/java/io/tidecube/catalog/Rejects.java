package io.tidecube.catalog;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The rejected records of each cube, numbered from 1 in the order of their commits. */
public final class Rejects {
  /** A reject, with its number and the time of its commit. */
  public record Entry(long number, Instant committedAt, Reject reject) {}

  private static final int MAX_PAGE_BYTES = 16 << 20;
  private static final int MAX_BATCHES_DELETED_AT_ONCE = 256;

  private final Database database;

  Rejects(Database database) {
    this.database = database;
  }

  static void insert(
      Transaction transaction, String uuid, long firstNumber, List<RejectBatch> batches) {
    long number = firstNumber;
    for (RejectBatch batch : batches) {
      transaction.update(
          "INSERT INTO rejects VALUES (?, ?, ?, ?)",
          uuid,
          number,
          transaction.now(),
          batch.packed());
      number += batch.size();
    }
  }

  /**
   * One page, newest first. It ends early after 16 MB, so only an empty page is the last.
   *
   * @param before Long.MAX_VALUE, or the number of the last entry of the page before
   */
  public List<Entry> list(String cubeUuid, long before, int limit) {
    return database.read(
        transaction -> {
          List<Entry> page = new ArrayList<>();
          long next = before;
          long bytes = 0;
          while (page.size() < limit && bytes < MAX_PAGE_BYTES) {
            List<Entry> batch = batchBefore(transaction, cubeUuid, next);
            if (batch.isEmpty()) {
              break;
            }
            for (int i = batch.size() - 1; i >= 0 && page.size() < limit; i--) {
              Entry entry = batch.get(i);
              if (entry.number < next) {
                page.add(entry);
                byte[] key = entry.reject.key();
                bytes += entry.reject.value().length + (key == null ? 0L : key.length);
              }
            }
            next = batch.get(0).number;
          }
          return page;
        });
  }

  private static List<Entry> batchBefore(Transaction transaction, String uuid, long number) {
    return transaction
        .first(
            "SELECT first_number, committed_at, records FROM rejects WHERE cube = ? AND first_number < ?"
                + " ORDER BY first_number DESC LIMIT 1",
            row -> {
              List<Entry> entries = new ArrayList<>();
              for (Reject reject : RejectBatch.unpack(row.getBytes(3))) {
                entries.add(
                    new Entry(
                        row.getLong(1) + entries.size(),
                        Instant.ofEpochMilli(row.getLong(2)),
                        reject));
              }
              return entries;
            },
            uuid,
            number)
        .orElse(List.of());
  }

  /** Deletes the rejects committed before a time, in steps short enough not to delay commits. */
  public void expire(String cubeUuid, Instant before) {
    String old = "SELECT first_number FROM rejects WHERE cube = ? AND committed_at < ? LIMIT ?";
    while (!database.lookUp(transaction -> transaction.texts(old, cubeUuid, before, 1)).isEmpty()) {
      database.change(
          transaction ->
              transaction.update(
                  "DELETE FROM rejects WHERE cube = ? AND first_number IN (" + old + ")",
                  cubeUuid,
                  cubeUuid,
                  before,
                  MAX_BATCHES_DELETED_AT_ONCE));
    }
  }
}
