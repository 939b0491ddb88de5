package io.tidecube.faults;

import io.tidecube.faults.CatalogProxy.Write;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * What the suite does to a cluster. A fault strikes while the feed flows, fails unless it has seen
 * its own effect, and ends its cause. The suite then demands the exact answer.
 */
enum Fault {
  KILL_TASK_MANAGER(3, ProcessFaults::killTaskManager),
  KILL_JOB_MANAGER(2, ProcessFaults::killJobManager),
  KILL_CONTROL(3, ProcessFaults::killControl),
  KILL_QUERY_SERVER(3, ProcessFaults::killQueryServer),
  KILL_KAFKA(3, ProcessFaults::killKafka),
  KILL_POSTGRES(4, ProcessFaults::killPostgres),
  KILL_S3(1, ProcessFaults::killS3),
  ZOMBIE_WRITER(2, ProcessFaults::zombieWriter),
  ZOMBIE_CONTROL(2, ProcessFaults::zombieControl),
  FLINK_STATE_DELETED(1, ProcessFaults::deleteFlinkState),
  OLD_SAVEPOINT(1, ProcessFaults::restoreOldSavepoint),
  RESCALE_1_4_2(1, ProcessFaults::rescale),
  LOST_STREAM_REPLY(4, trial -> StorageFaults.loseReply(trial, Write.STREAM)),
  LOST_DICTIONARY_REPLY(3, trial -> StorageFaults.loseReply(trial, Write.DICTIONARY)),
  CATALOG_OUTAGE(4, StorageFaults::catalogOutage),
  STORE_OUTAGE(3, StorageFaults::storeOutage),
  FULL_STORE_DISK(1, StorageFaults::fillStoreDisk),
  FULL_CATALOG_DISK(1, StorageFaults::fillCatalogDisk),
  FULL_LOCAL_DISK(1, StorageFaults::fillLocalDisk),
  LOST_COMPACTION_REPLY(3, JobFaults::loseCompactionReply),
  KILLED_COMPACTION(1, JobFaults::killCompaction),
  RACING_COMPACTORS(3, JobFaults::raceCompactors),
  LOST_BACKFILL_REPLY(2, JobFaults::loseBackfillReply),
  KILLED_BACKFILL(1, JobFaults::killBackfill),
  ABORTED_TRANSACTIONS(4, KafkaFaults::abortTransactions),
  ADDED_PARTITIONS(2, KafkaFaults::addPartitions),
  RECREATED_TOPIC(2, KafkaFaults::recreateTopic),
  EXPIRED_OFFSETS(2, KafkaFaults::expireOffsets),
  HUGE_RECORDS(2, KafkaFaults::sendHugeRecords),
  UNBOUNDED_DIMENSION(1, KafkaFaults::floodDimension);

  interface Action {
    /** Says what it did, and how it knows that it had an effect. */
    String strike(Trial trial) throws Exception;
  }

  private final int weight;

  @SuppressWarnings("ImmutableEnumChecker") // Actions hold no state.
  final Action action;

  Fault(int weight, Action action) {
    this.weight = weight;
    this.action = action;
  }

  /** Every kind once, and then shuffled decks in which each is as often as its weight. */
  static List<Fault> deal(int count, long seed) {
    List<Fault> dealt = new ArrayList<>();
    Random random = new Random(seed);
    while (dealt.size() < count) {
      List<Fault> deck = new ArrayList<>();
      for (Fault fault : values()) {
        deck.addAll(Collections.nCopies(dealt.isEmpty() ? 1 : fault.weight, fault));
      }
      Collections.shuffle(deck, random);
      dealt.addAll(deck);
    }
    return dealt.subList(0, count);
  }
}
