package io.tidecube.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tidecube.catalog.Seats.Seat;
import io.tidecube.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SeatsTest {
  private static final Duration LONG = Duration.ofHours(1);

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(TestDatabase.class)
  void aSeatPassesOnOnlyOnceItsLeaseHasExpiredAndThenItsOldHolderHasNoSay(TestDatabase database) {
    try (Catalog catalog = Catalog.open(database.newStore(folder))) {
      String cube =
          catalog
              .cubes()
              .apply(
                  "{name: c, source: {topic: c}, time: {column: ts, grain: hour}, columns: {k: varchar}, dimensions: [k]}")
              .uuid();
      Set<Seat> seat = Set.of(new Seat(cube, Seats.Duty.INGESTION));
      Seats seats = catalog.seats();
      String first = catalog.leases(LONG).take();
      String second = catalog.leases(LONG).take();
      Seats.Report report = new Seats.Report("RUNNING", null, 3);

      assertThat(seats.stand(first, LONG, seat)).isEqualTo(seat);
      assertThat(seats.stand(second, LONG, seat)).isEmpty();
      seats.publish(cube, first, report);
      seats.publish(cube, second, new Seats.Report("FAILED", "not its to say", 0));
      assertThat(seats.reports()).isEqualTo(Map.of(cube, report));
      assertThatThrownBy(() -> seats.startWriter(cube, second))
          .isInstanceOf(StopWritingException.class);
      String oldSink = catalog.sink(seats.startWriter(cube, first)).prefix();

      catalog.leases(Duration.ZERO).renew(List.of(first));
      await().until(seats::reports, Map::isEmpty);
      assertThat(seats.stand(second, LONG, seat)).isEqualTo(seat);
      Writer.Ingestion writer = seats.startWriter(cube, second);

      assertThatThrownBy(() -> seats.stand(first, LONG, seat))
          .isInstanceOf(StopWritingException.class);
      assertThatThrownBy(() -> seats.startWriter(cube, first))
          .isInstanceOf(StopWritingException.class);
      assertThat(catalog.snapshot("c").state().epoch()).isEqualTo(writer.epoch());
      String ofAnotherStore = oldSink.replace(catalog.storeId(), "other");
      assertThat(
              catalog
                  .committedFiles()
                  .ofFencedWriters(List.of(oldSink, ofAnotherStore, catalog.sink(writer).prefix())))
          .containsExactly(oldSink);
    }
  }
}
