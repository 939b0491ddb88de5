package io.tidecube.compactor;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what nothing can read any more: replaced files, orphans and old rejects. */
record Sweeper(Catalog catalog, MeterRegistry meters) {
  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  /**
   * A file is deleted before the catalog forgets it, so a crash at any point loses track of none.
   */
  void sweep() {
    List<String> deleted = delete(catalog.committedFiles().pastGrace(), "replaced");
    if (!deleted.isEmpty()) {
      catalog.committedFiles().forget(deleted);
    }
    delete(catalog.committedFiles().orphans(catalog.files()), "orphan");
    for (CubeSnapshot cube : catalog.snapshots()) {
      Duration kept = cube.cube().retention().rejects();
      if (kept != null) {
        catalog.rejects().expire(cube.uuid(), catalog.clock().instant().minus(kept));
      }
    }
  }

  private List<String> delete(List<String> paths, String kind) {
    List<String> deleted = new ArrayList<>();
    UncheckedIOException last = null;
    for (String path : paths) {
      try {
        catalog.files().delete(path);
        deleted.add(path);
      } catch (UncheckedIOException failure) {
        last = failure;
      }
    }
    if (last != null) {
      LOG.warn("Could not delete {} {} files", paths.size() - deleted.size(), kind, last);
    }
    meters.counter("tidecube.swept.files", "kind", kind).increment(deleted.size());
    return deleted;
  }
}
