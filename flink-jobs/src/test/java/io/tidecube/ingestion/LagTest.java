package io.tidecube.ingestion;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.catalog.RecordCounts;
import io.tidecube.catalog.StreamProgress;
import io.tidecube.kafka.Topic;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LagTest {
  private static final Instant START = Instant.parse("2025-01-01T00:00:00Z");
  private static final Topic TOPIC = new Topic("t", "id", 2);

  private static StreamProgress at(long offset, long accepted, long rejected, int second) {
    return new StreamProgress(
        "id",
        Map.of(0, offset, 1, 5L),
        Map.of(),
        List.of(),
        new RecordCounts(accepted, rejected, 0, 0, 0),
        1,
        0,
        START.plusSeconds(second));
  }

  @Test
  void measuresFromWhenTheOldestUnreadRecordWasSeen() {
    Lag lag = new Lag();
    for (int second = 0; second <= 100; second++) {
      lag.saw(TOPIC, List.of(10L * second, 5L), START.plusSeconds(second));
    }
    Instant now = START.plusSeconds(100);

    assertThat(lag.records(at(605, 0, 0, 0))).isEqualTo(395);
    assertThat(lag.seconds(at(605, 0, 0, 0), now)).isEqualTo(39);
    assertThat(lag.seconds(at(1000, 0, 0, 0), now)).isZero();
  }

  @Test
  void oldRejectsStopCountingAfterAMinute() {
    RecentRecords recent = new RecentRecords(RecordCounts.NONE);
    recent.saw(at(0, 10, 1000, 0));
    recent.saw(at(0, 20, 1000, 30));
    assertThat(recent.mostlyRejected()).isTrue();

    recent.saw(at(0, 21, 1000, 61));
    assertThat(recent.mostlyRejected()).isFalse();
  }
}
