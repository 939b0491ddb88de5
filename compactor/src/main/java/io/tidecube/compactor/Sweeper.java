package io.tidecube.compactor;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.error.TidecubeException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes what nothing can read any more: replaced files, orphans and old rejects. */
final class Sweeper {
  /** Catches what a writer left after it was fenced, or between two sweeps that never saw it. */
  static final Duration LISTING_INTERVAL = Duration.ofMinutes(15);

  private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

  private final Catalog catalog;
  private final MeterRegistry meters;
  private Instant listedAt = Instant.EPOCH;
  private Set<String> writers = Set.of();

  Sweeper(Catalog catalog, MeterRegistry meters) {
    this.catalog = catalog;
    this.meters = meters;
  }

  /**
   * A file is deleted before the catalog forgets it, so a crash at any point loses track of none.
   */
  void sweep() {
    List<String> deleted = delete(catalog.committedFiles().pastGrace(), "replaced");
    if (!deleted.isEmpty()) {
      catalog.committedFiles().forget(deleted);
    }
    for (CubeSnapshot cube : catalog.snapshots()) {
      Duration kept = cube.cube().retention().rejects();
      if (kept != null) {
        catalog.rejects().expire(cube.uuid(), catalog.clock().instant().minus(kept));
      }
    }
    sweepOrphans();
  }

  /** Listing a store is costly, above all on S3, so it waits until there may be orphans. */
  private void sweepOrphans() {
    Instant now = catalog.clock().instant();
    Set<String> unfenced = catalog.committedFiles().writers();
    if (!unfenced.containsAll(writers)
        || Duration.between(listedAt, now).abs().compareTo(LISTING_INTERVAL) >= 0) {
      delete(catalog.committedFiles().orphans(catalog.files()), "orphan");
      listedAt = now;
    }
    writers = unfenced;
  }

  private List<String> delete(List<String> paths, String kind) {
    List<String> deleted = new ArrayList<>();
    RuntimeException last = null;
    for (String path : paths) {
      try {
        catalog.files().delete(path);
        deleted.add(path);
      } catch (TidecubeException | UncheckedIOException failure) {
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
