package io.tidecube.catalog;

import io.tidecube.cube.Cube;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Part;
import io.tidecube.segment.Segment;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that the catalog says about stored data at one moment, read afresh.
 *
 * @param listed the current files, as the sweeper knows them
 */
public record Inventory(List<CubeData> cubes, List<LookupSnapshot> lookups, List<Listed> listed) {
  /** One of the {@link CommittedFiles}, with the UUID of its cube or lookup. */
  public record Listed(String path, String owner, long bytes) {}

  /** A field's dictionary: its files, oldest first, and the size of each shard that has values. */
  public record Dictionary(int fieldId, List<DictionaryFile> files, Map<Integer, Integer> sizes) {}

  /** One cube. {@code bytes} is the running total that its status shows. */
  public record CubeData(
      String uuid,
      Cube cube,
      List<Segment> segments,
      List<Dictionary> dictionaries,
      Ledger.Statement ledger,
      long bytes) {
    public List<StoredFile> files() {
      return Stream.concat(
              segments.stream().flatMap(segment -> segment.parts().stream()).map(Part::file),
              dictionaries.stream().flatMap(each -> each.files.stream()).map(DictionaryFile::file))
          .toList();
    }
  }

  /** Every file that a segment, a dictionary or a lookup names. */
  public List<StoredFile> files() {
    return Stream.concat(
            cubes.stream().flatMap(cube -> cube.files().stream()),
            lookups.stream().flatMap(lookup -> Stream.ofNullable(lookup.file())))
        .toList();
  }

  static Inventory read(Transaction transaction) {
    return new Inventory(
        transaction.texts("SELECT uuid FROM cubes ORDER BY name").stream()
            .map(uuid -> cube(transaction, uuid))
            .toList(),
        Lookups.all(transaction),
        transaction.query(
            "SELECT path, cube, bytes FROM files WHERE replaced_at IS NULL",
            row -> new Listed(row.getString(1), row.getString(2), row.getLong(3))));
  }

  private static CubeData cube(Transaction transaction, String uuid) {
    CubeRow row = CubeRow.find(transaction, uuid).orElseThrow();
    Cube cube = CubeRow.definition(transaction, uuid);
    return new CubeData(
        uuid,
        cube,
        Segments.all(transaction, uuid, cube),
        Dictionaries.all(transaction, uuid),
        new Ledger.Statement(row.counts().accepted(), Ledger.after(transaction, uuid, -1)),
        row.bytes());
  }
}
