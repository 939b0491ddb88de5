package io.tidecube.server;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Function;

/** A store that a command opens itself, with no server and no credentials. */
public sealed interface StoreLocation {
  /** Works on a store that exists, whether or not servers are using it. */
  <T> T read(Function<Catalog, T> work);

  /** Works on a store that may be new, in a way that no running server could follow. */
  void overwrite(Consumer<Catalog> work);

  /** The data folder of a single-process server. */
  record Folder(Path data) implements StoreLocation {
    @Override
    public <T> T read(Function<Catalog, T> work) {
      if (!DataFolder.hasCatalog(data)) {
        throw new TidecubeException(
            ErrorCode.NOT_FOUND, data + " is not a server's data folder. Check --data.");
      }
      try (Catalog catalog = Catalog.open(StoreAddress.local(data))) {
        return work.apply(catalog);
      }
    }

    @Override
    public void overwrite(Consumer<Catalog> work) {
      try (DataFolder folder = DataFolder.lock(data);
          Catalog catalog = Catalog.open(StoreAddress.local(folder.path()))) {
        work.accept(catalog);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  /** The store of a cluster. Overwriting it fences the servers that still run. */
  record Cluster(StoreAddress address) implements StoreLocation {
    @Override
    public <T> T read(Function<Catalog, T> work) {
      try (Catalog catalog = Catalog.open(address)) {
        return work.apply(catalog);
      }
    }

    @Override
    public void overwrite(Consumer<Catalog> work) {
      try (Catalog catalog = Catalog.open(address)) {
        work.accept(catalog);
      }
    }
  }
}
