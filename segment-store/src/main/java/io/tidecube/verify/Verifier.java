package io.tidecube.verify;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.Inventory;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Pin;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import io.tidecube.lookup.LookupRows;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Segment;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Verifies one moment of a store. That moment's files are pinned, so ingestion and compaction may
 * go on. A file store that cannot be reached is an error, and not a finding.
 */
public final class Verifier {
  private final Catalog catalog;

  public Verifier(Catalog catalog) {
    this.catalog = catalog;
  }

  /**
   * Reads every file, and changes none.
   *
   * @param table a cube or a lookup, or null for all
   * @param quick checks every checksum and the catalog's own sums, but decodes nothing
   */
  public Report verify(@Nullable String table, boolean quick) {
    try (Pin pin = catalog.pin()) {
      Inventory inventory = catalog.inventory();
      Predicate<String> chosen = name -> table == null || table.equalsIgnoreCase(name);
      List<Report.Table> tables = new ArrayList<>();
      List<Report.Finding> findings = new ArrayList<>();
      for (Inventory.CubeData cube : inventory.cubes()) {
        if (chosen.test(cube.cube().name())) {
          TableCheck check = check(inventory, cube.uuid(), cube.cube().name(), findings);
          new CubeCheck(cube, check, quick).run();
          tables.add(check.compareListing(cube.files(), Segment.eventsOf(cube.segments())));
        }
      }
      for (LookupSnapshot lookup : inventory.lookups()) {
        if (chosen.test(lookup.name())) {
          tables.add(
              checkLookup(lookup, check(inventory, lookup.uuid(), lookup.name(), findings), quick));
        }
      }
      if (table != null && tables.isEmpty()) {
        throw notFound(table, inventory);
      }
      if (!findings.isEmpty()) {
        pin.check();
      }
      return new Report(tables, findings);
    } catch (UncheckedIOException failure) {
      throw new TidecubeException(
          ErrorCode.UNAVAILABLE,
          "The stored files cannot be listed ("
              + failure.getMessage()
              + "). Check the storage, and try again.",
          failure);
    }
  }

  private TableCheck check(
      Inventory inventory, String uuid, String name, List<Report.Finding> findings) {
    return new TableCheck(
        name,
        catalog.files().uncached(),
        catalog.storeId() + "/" + uuid,
        inventory.listed().stream().filter(file -> file.owner().equals(uuid)).toList(),
        findings::add);
  }

  private static Report.Table checkLookup(LookupSnapshot lookup, TableCheck check, boolean quick) {
    StoredFile file = lookup.file();
    if (file != null) {
      String remedy = "Load its rows again: tidecube load " + lookup.name() + " FILE";
      if (check.isWhole(file, lookup.rows(), remedy) && !quick) {
        check.reading(file, remedy, () -> LookupRows.read(lookup.lookup(), check.files(), file));
      }
    }
    return check.compareListing(Stream.ofNullable(file).toList(), lookup.rows());
  }

  private static TidecubeException notFound(String table, Inventory inventory) {
    List<String> names =
        Stream.concat(
                inventory.cubes().stream().map(cube -> cube.cube().name()),
                inventory.lookups().stream().map(LookupSnapshot::name))
            .toList();
    return new TidecubeException(
        ErrorCode.NOT_FOUND,
        "There is no cube or lookup "
            + table
            + "."
            + Names.didYouMean(table, names)
            + " Name none to verify all.");
  }
}
