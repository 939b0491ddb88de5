package io.tidecube.catalog;

import io.tidecube.segment.Segment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a stream writer records. Each method throws {@link StopWritingException} once it is fenced.
 */
public final class StreamCommits {
  private final Database database;

  StreamCommits(Database database) {
    this.database = database;
  }

  public Quality quality(String cubeUuid) {
    return database.lookUp(transaction -> Quality.of(transaction, cubeUuid));
  }

  /**
   * Records the topic and the offsets that a writer starts from, once it has checked them against
   * the broker. This uses up the operator's {@link CubeState#gapAccepted acceptance of a gap},
   * without which the topic id and the known offsets must stay as they are.
   *
   * @param topicId null while the topic does not exist
   * @param offsets for a new topic id these replace all others; otherwise the others stay
   * @param gaps what is skipped, which stays on record
   */
  public void begin(
      Writer.Ingestion writer,
      @Nullable String topicId,
      Map<Integer, Long> offsets,
      List<Gap> gaps) {
    database.change(
        transaction -> {
          CubeRow row = CubeRow.checked(transaction, writer);
          StreamProgress before = row.progress();
          boolean sameTopic = before.topicId() == null || before.topicId().equals(topicId);
          Map<Integer, Long> start = new HashMap<>(sameTopic ? before.offsets() : Map.of());
          start.putAll(offsets);
          boolean skips =
              !sameTopic
                  || !gaps.isEmpty()
                  || !start.entrySet().containsAll(before.offsets().entrySet());
          if (skips && !row.state().gapAccepted()) {
            throw new RestartFromCatalogException(
                "Cube "
                    + writer.cube().name()
                    + " cannot skip records until it is resumed with --accept-gap.");
          }
          if (skips) {
            TopicMarks.forget(transaction, row.uuid(), TopicMarks.Kind.START);
          }
          if (!sameTopic) {
            TopicMarks.forget(transaction, row.uuid(), TopicMarks.Kind.FIELD);
          }
          transaction.update("UPDATE cubes SET gap_accepted = 0 WHERE uuid = ?", row.uuid());
          row.save(transaction, before.movedTo(topicId, start, gaps));
        });
  }

  /**
   * Publishes a commit whole, and gives its sequence number. A partition that the catalog has no
   * offset for may start anywhere.
   *
   * @throws RestartFromCatalogException if any other range does not start at the catalog's offset
   */
  public long commit(Writer.Ingestion writer, StreamCommit commit) {
    return database.write(
        transaction -> {
          CubeRow row = CubeRow.checked(transaction, writer);
          StreamProgress before = row.progress();
          Map<Integer, Long> offsets = new HashMap<>(before.offsets());
          Map<Integer, Integer> epochs = new HashMap<>(before.leaderEpochs());
          commit
              .offsets()
              .forEach(
                  (partition, range) -> {
                    epochs.put(partition, range.leaderEpoch());
                    Long stored = offsets.put(partition, range.to());
                    if (stored != null && stored != range.from()) {
                      throw new RestartFromCatalogException(
                          "Cube %s has read partition %s up to offset %s, not %s."
                              .formatted(writer.cube().name(), partition, stored, range.from()));
                    }
                  });
          long sequence = before.sequence() + 1;
          for (Segment segment : commit.segments()) {
            Segments.insert(transaction, row.uuid(), segment.committedAs(sequence));
          }
          StreamedDays.add(transaction, row.uuid(), writer.cube(), commit.segments());
          Segments.filesOf(commit.segments())
              .forEach((path, bytes) -> CommittedFiles.add(transaction, writer, path, bytes));
          Rejects.insert(
              transaction,
              row.uuid(),
              before.counts().rejected() + 1,
              commit.rejects(),
              sequence,
              TimeRanges.ALL);
          TopicMarks.commit(transaction, row.uuid(), before, commit);
          Quality.add(transaction, row.uuid(), commit.tally());
          row.save(
              transaction,
              new StreamProgress(
                  before.topicId(),
                  offsets,
                  epochs,
                  before.gaps(),
                  before.counts().plus(commit.counts()),
                  sequence,
                  commit.backlog(),
                  transaction.now()));
          return sequence;
        });
  }
}
