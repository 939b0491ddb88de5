package io.tidecube.testing;

import io.tidecube.catalog.StoreAddress;
import java.nio.file.Path;

/** Each database that can hold a catalog. */
public enum TestDatabase {
  SQLITE,
  POSTGRES;

  /** An empty store, whose files are in a folder. */
  public StoreAddress newStore(Path folder) {
    StoreAddress local = StoreAddress.local(folder);
    return this == SQLITE ? local : new StoreAddress(TestPostgres.newCatalog(), local.files());
  }
}
