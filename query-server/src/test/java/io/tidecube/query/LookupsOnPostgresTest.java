package io.tidecube.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CatalogAddress;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.column.LongColumn;
import io.tidecube.cube.Lookup;
import io.tidecube.cube.LookupFile;
import io.tidecube.error.TidecubeException;
import io.tidecube.lookup.LookupRows;
import io.tidecube.testing.TestPostgres;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog's statements for lookups, on its other database. */
class LookupsOnPostgresTest {
  @Test
  void aReloadIsSeenAtOnceInAnotherProcess(@TempDir Path folder) throws Exception {
    CatalogAddress address = TestPostgres.newCatalog();
    Supplier<Catalog> open =
        () ->
            new Catalog(
                address::connect, StoreAddress.local(folder).files().open(), Clock.systemUTC());
    try (Catalog writing = open.get();
        Catalog reading = open.get();
        QueryService service = new QueryService(reading, new SimpleMeterRegistry())) {
      Lookup lookup = LookupFile.parse("{name: ids, key: id, columns: {id: bigint}}");
      writing.lookups().apply(lookup);
      QueryRequest count =
          new QueryRequest(
              "SELECT COUNT(DISTINCT id) FROM ids", null, true, List.of(), Identity.LOCAL);
      for (long size : List.of(3L, 200_000L, 0L)) {
        LongColumn ids = new LongColumn(LongStream.range(0, size).toArray());
        writing
            .lookups()
            .load(
                new LookupRows(
                    lookup, List.of(ids), (row, earlier) -> new IllegalStateException()));
        assertThat(service.execute(count).rows().get(0)).containsExactly(size);
        assertThat(service.execute(count).stats().cached()).isTrue();
      }
      assertThat(writing.committedFiles().orphans(writing.files())).isEmpty();
      writing.lookups().drop("ids");
      assertThatThrownBy(() -> service.execute(count)).isInstanceOf(TidecubeException.class);
    }
  }
}
