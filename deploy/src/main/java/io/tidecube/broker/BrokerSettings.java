package io.tidecube.broker;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kafka.server.KafkaConfig;

/** Kafka's settings for one small node that keeps every record until told otherwise. */
final class BrokerSettings {
  static final int NODE_ID = 1;
  static final String CONTROLLER_LISTENER = "CONTROLLER";

  private BrokerSettings() {}

  static KafkaConfig of(Path folder, String address, String controllerAddress) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("process.roles", "broker,controller");
    settings.put("node.id", NODE_ID);
    settings.put("log.dirs", List.of(folder.toString()));
    settings.put(
        "listeners",
        "PLAINTEXT://" + address + "," + CONTROLLER_LISTENER + "://" + controllerAddress);
    settings.put("controller.listener.names", CONTROLLER_LISTENER);
    settings.put("controller.quorum.voters", NODE_ID + "@" + controllerAddress);

    settings.put("auto.create.topics.enable", true);
    settings.put("num.partitions", EmbeddedBroker.PARTITIONS);
    settings.put("message.max.bytes", EmbeddedBroker.MAX_RECORD_BYTES);
    // Records leave only through reclaim, which judges their age by the broker's own clock.
    settings.put("log.retention.ms", -1L);
    settings.put("log.message.timestamp.type", "LogAppendTime");
    // After a crash, only the newest segment of each partition is read again.
    settings.put("log.segment.bytes", 64 << 20);

    for (String topic : List.of("offsets.topic", "share.coordinator.state.topic")) {
      settings.put(topic + ".num.partitions", 1);
      settings.put(topic + ".replication.factor", (short) 1);
    }
    settings.put("share.coordinator.state.topic.min.isr", (short) 1);
    settings.put("transaction.state.log.num.partitions", 1);
    settings.put("transaction.state.log.replication.factor", (short) 1);
    settings.put("transaction.state.log.min.isr", 1);
    settings.put("group.initial.rebalance.delay.ms", 0);

    // There is no peer to wait for, and no other node to take over after a long pause.
    settings.put("controller.quorum.election.timeout.ms", 20);
    settings.put("controller.quorum.append.linger.ms", 0);
    settings.put("broker.session.timeout.ms", (int) Duration.ofHours(1).toMillis());
    settings.put("controlled.shutdown.enable", false);
    settings.put("metadata.max.idle.interval.ms", 0);

    settings.put("num.network.threads", 2);
    settings.put("num.io.threads", 4);
    settings.put("background.threads", 2);
    settings.put("group.coordinator.threads", 1);
    settings.put("log.cleaner.dedupe.buffer.size", 4L << 20);
    settings.put("log.cleaner.backoff.ms", 60_000L);
    settings.put("socket.send.buffer.bytes", -1);
    settings.put("socket.receive.buffer.bytes", -1);
    return new KafkaConfig(settings, false);
  }
}
