package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Part;
import io.tidecube.segment.Reshaping;
import io.tidecube.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Replaces segments, all or none. Each change throws {@link InputsAlreadyReplacedException} unless
 * every input is current and above any open cut, and {@link StopWritingException} once the writer
 * is fenced.
 */
public final class Segments {
  private final Database database;

  Segments(Database database) {
    this.database = database;
  }

  /** Swaps segments for others with the same events. A file may pass from one to the other. */
  public void replace(Writer writer, List<Segment> inputs, List<Segment> outputs) {
    if (!eventsFrom(Long.MIN_VALUE, inputs).equals(eventsFrom(Long.MIN_VALUE, outputs))) {
      throw new IllegalArgumentException(
          "A replacement must keep the number of events of every day");
    }
    database.change(transaction -> compact(transaction, writer, inputs, outputs));
  }

  /**
   * Swaps segments for others that hold only their events from a horizon on, and enters the rest in
   * the ledger. Nothing changes if the cube's retention no longer reaches that horizon.
   */
  public void expire(Writer writer, List<Segment> inputs, List<Segment> outputs, long horizon) {
    if (!eventsFrom(horizon, inputs).equals(eventsFrom(Long.MIN_VALUE, outputs))) {
      throw new IllegalArgumentException(
          "Retention must remove just the events before its horizon");
    }
    long removed = Segment.eventsOf(inputs) - Segment.eventsOf(outputs);
    database.change(
        transaction -> {
          Cube cube = CubeRow.definition(transaction, CubeRow.checked(transaction, writer).uuid());
          if (Expiry.horizon(cube, transaction.now()) < horizon) {
            throw new InputsAlreadyReplacedException(inputs.get(0).id());
          }
          compact(transaction, writer, inputs, outputs);
          Ledger.enter(
              transaction,
              writer.cubeUuid(),
              "retention-" + horizon,
              0,
              new Ledger.Entry(
                  Ledger.Kind.RETENTION, Long.MIN_VALUE, horizon, removed, 0, transaction.now()));
        });
  }

  private static Map<Long, Long> eventsFrom(long horizon, List<Segment> segments) {
    Map<Long, Long> events = new HashMap<>();
    segments.forEach(
        segment ->
            segment
                .eventsByDay()
                .tailMap(horizon)
                .forEach((day, count) -> events.merge(day, count, Long::sum)));
    return events;
  }

  private static void compact(
      Transaction transaction, Writer writer, List<Segment> inputs, List<Segment> outputs) {
    long cut = Cuts.latest(transaction, writer.cubeUuid());
    for (Segment input : inputs) {
      if (input.lineage().firstSequence() <= cut) {
        throw new InputsAlreadyReplacedException(input.id());
      }
    }
    swap(transaction, writer, inputs, outputs);
  }

  static List<Segment> all(Transaction transaction, String uuid, Cube cube) {
    return transaction.query(
        "SELECT segment FROM segments WHERE cube = ?",
        row -> Json.read(row.getString(1), Segment.class, cube),
        uuid);
  }

  static void swap(
      Transaction transaction, Writer writer, List<Segment> inputs, List<Segment> outputs) {
    String uuid = CubeRow.checked(transaction, writer).uuid();
    for (Segment input : inputs) {
      if (transaction.update("DELETE FROM segments WHERE cube = ? AND id = ?", uuid, input.id())
          != 1) {
        throw new InputsAlreadyReplacedException(input.id());
      }
    }
    outputs.forEach(output -> insert(transaction, uuid, output));
    Map<String, Long> unused = filesOf(inputs);
    filesOf(outputs)
        .forEach(
            (path, bytes) -> {
              if (unused.remove(path) == null) {
                CommittedFiles.add(transaction, writer, path, bytes);
              }
            });
    unused.keySet().forEach(path -> CommittedFiles.retire(transaction, uuid, path));
    CubeRow.changed(transaction, uuid);
  }

  /** Fits every segment to a new definition, and retires the files that it has no use for. */
  static void reshape(Transaction transaction, String uuid, Cube before, Cube after) {
    Reshaping reshaping = new Reshaping(after);
    for (Segment old : all(transaction, uuid, before)) {
      Segment fitted = reshaping.apply(old);
      if (!fitted.id().equals(old.id())) {
        transaction.update("DELETE FROM segments WHERE cube = ? AND id = ?", uuid, old.id());
        insert(transaction, uuid, fitted);
        Set<String> kept = filesOf(List.of(fitted)).keySet();
        filesOf(List.of(old)).keySet().stream()
            .filter(path -> !kept.contains(path))
            .forEach(path -> CommittedFiles.retire(transaction, uuid, path));
      }
    }
  }

  static void insert(Transaction transaction, String uuid, Segment segment) {
    transaction.update(
        "INSERT INTO segments VALUES (?, ?, ?)", uuid, segment.id(), Json.write(segment));
  }

  /** Sizes by path. No file may be in two of the segments. */
  static Map<String, Long> filesOf(List<Segment> segments) {
    return segments.stream()
        .flatMap(segment -> segment.parts().stream())
        .map(Part::file)
        .collect(Collectors.toMap(StoredFile::path, StoredFile::bytes));
  }
}
