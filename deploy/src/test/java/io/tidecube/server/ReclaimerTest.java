package io.tidecube.server;

import static io.tidecube.testing.TestServer.sale;
import static io.tidecube.testing.TestServer.salesCube;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.testing.TestServer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReclaimerTest {
  private static final List<String> SALE = List.of(sale("2025-03-01", "Bonn", "ann", "1"));

  @Test
  void keepsWhatTheSlowestCubeHasYetToRead(@TempDir Path folder) throws Exception {
    try (EmbeddedBroker broker = EmbeddedBroker.start(folder.resolve("broker"), 0);
        Server running =
            Server.start(new ServerOptions(folder.resolve("data"), 0, 0, 0, broker.address()));
        Catalog catalog = Catalog.open(StoreAddress.local(folder.resolve("data")))) {
      TestServer server = new TestServer(running.url());
      server.load("fast", SALE.get(0));
      server.api().apply(salesCube("fast").replace("name: fast", "name: slow"));
      server.awaitRecords("slow", 1);
      server.api().post("cubes/slow/pause", Map.of());
      server.produce("fast", SALE);
      server.produce("unread", SALE);
      server.awaitRecords("fast", 2);

      Reclaimer.reclaim(catalog, broker, Instant.now().plusSeconds(60));

      assertThat(deleted(broker, "fast")).isEqualTo(1);
      assertThat(deleted(broker, "unread")).isZero();
      server.api().post("cubes/slow/resume", Map.of());
      server.awaitRecords("slow", 2);
    }
    assertThat(folder.resolve("data/kafka")).doesNotExist();
  }

  private static long deleted(EmbeddedBroker broker, String topic) throws Exception {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address()))) {
      Map<TopicPartition, OffsetSpec> starts =
          IntStream.range(0, EmbeddedBroker.PARTITIONS)
              .boxed()
              .collect(
                  Collectors.toMap(
                      partition -> new TopicPartition(topic, partition),
                      unused -> OffsetSpec.earliest()));
      return admin.listOffsets(starts).all().get().values().stream()
          .mapToLong(start -> start.offset())
          .sum();
    }
  }
}
