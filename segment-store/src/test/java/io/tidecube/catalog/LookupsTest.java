package io.tidecube.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidecube.column.LongColumn;
import io.tidecube.cube.Lookup;
import io.tidecube.cube.LookupFile;
import io.tidecube.lookup.LookupRows;
import io.tidecube.testing.FlakyStore;
import io.tidecube.testing.TestClock;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookupsTest {
  @Test
  void aSlowLoadKeepsItsLease(@TempDir Path folder) {
    StoreAddress address = StoreAddress.local(folder);
    TestClock clock = new TestClock(Instant.parse("2026-03-10T12:00:00Z"));
    Duration term = Duration.ofMillis(120);
    FlakyStore store = new FlakyStore(address);
    try (Catalog catalog = store.open(clock)) {
      Lookup lookup = LookupFile.parse("{name: ids, key: id, columns: {id: bigint}}");
      catalog.lookups().apply(lookup);
      store.beforeEachFileChange(
          () -> {
            clock.advance(term.multipliedBy(10));
            await().until(() -> expiry(address).isAfter(clock.instant()));
            catalog.leases().endExpired();
          });
      LookupRows rows =
          new LookupRows(
              lookup,
              List.of(new LongColumn(new long[] {1, 2})),
              (row, earlier) -> new IllegalStateException());

      assertThat(catalog.lookups().load(rows, catalog.leases(term)).rows()).isEqualTo(2);
    }
  }

  private static Instant expiry(StoreAddress address) throws SQLException {
    try (var connection = address.catalog().connect();
        var statement = connection.createStatement();
        ResultSet lease = statement.executeQuery("SELECT expires_at FROM leases")) {
      return Instant.ofEpochMilli(lease.getLong(1));
    }
  }
}
