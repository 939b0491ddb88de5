package io.tidecube.broker;

import java.util.List;
import java.util.Set;
import kafka.server.BrokerServer;
import kafka.server.ReplicaManager;
import kafka.server.SharedServer;
import kafka.server.metadata.KRaftMetadataCache;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponsePartition;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataResponse;

/**
 * A broker that names itself a partition's leader only once it takes that partition's records.
 *
 * <p>Kafka announces a leader before it opens the log. It then refuses an idempotent producer's
 * first batch, may take the second, and from there on refuses the first as out of order, so its
 * records are lost (KAFKA-15591, mended in Kafka 4.5).
 */
final class PatientBroker extends BrokerServer {
  PatientBroker(SharedServer shared) {
    super(shared);
  }

  /** Kafka sets its cache through this as it starts, before anything else has seen it. */
  @Override
  public void metadataCache_$eq(KRaftMetadataCache replaced) {
    super.metadataCache_$eq(
        new KRaftMetadataCache(
            BrokerSettings.NODE_ID, () -> sharedServer().raftManager().client().kraftVersion()) {
          @Override
          public List<MetadataResponseTopic> getTopicMetadata(
              Set<String> names, ListenerName listener, boolean endpoints, boolean listeners) {
            List<MetadataResponseTopic> topics =
                super.getTopicMetadata(names, listener, endpoints, listeners);
            topics.forEach(PatientBroker.this::withholdLeaders);
            return topics;
          }
        });
  }

  private void withholdLeaders(MetadataResponseTopic topic) {
    for (MetadataResponsePartition partition : topic.partitions()) {
      if (!leads(new TopicPartition(topic.name(), partition.partitionIndex()))) {
        partition
            .setLeaderId(MetadataResponse.NO_LEADER_ID)
            .setErrorCode(Errors.LEADER_NOT_AVAILABLE.code());
      }
    }
  }

  /** The end offset is known only of a log that is open and led here. */
  private boolean leads(TopicPartition partition) {
    ReplicaManager replicas = replicaManager();
    return replicas != null && replicas.getLogEndOffset(partition).isDefined();
  }
}
