package io.tidecube.verify;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a verification looked at, and what it found wrong. */
public record Report(List<Table> tables, List<Finding> findings) {
  /** A cube with its events, or a lookup with its rows, by the catalog's account. */
  public record Table(String name, int files, long bytes, long events) {}

  /** One thing that is wrong, in sentences. The file is null for a fault of the catalog alone. */
  public record Finding(String table, @Nullable String file, String problem, String remedy) {}

  public boolean ok() {
    return findings.isEmpty();
  }
}
