package io.tidecube.query.scan;

import io.tidecube.query.routing.Read;
import org.jspecify.annotations.Nullable;

/** Says which reads of a scan may be served from, and kept in, the cache of partial results. */
public interface PartialKeys {
  PartialKeys NONE =
      new PartialKeys() {
        @Override
        public @Nullable Object of(Read read) {
          return null;
        }

        @Override
        public boolean stillHold() {
          return false;
        }
      };

  /** A value that is equal only for reads that must give the same groups, or null. */
  @Nullable Object of(Read read);

  /** False once the scan has turned out to depend on something that the keys leave out. */
  boolean stillHold();
}
