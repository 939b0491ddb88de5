package io.tidecube.verify;

import io.tidecube.catalog.DictionaryFile;
import io.tidecube.catalog.Inventory;
import io.tidecube.catalog.Ledger;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.dictionary.Shards;
import io.tidecube.measure.Measure;
import io.tidecube.parquet.StoredFile;
import io.tidecube.segment.Part;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.Segment;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/** Checks one cube: its counters, its dictionaries, and each segment's cuboids against its base. */
final class CubeCheck {
  private static final String REPAIR =
      "Put the file back from a backup that has it: tidecube restore BACKUP --repair";

  private final Inventory.CubeData data;
  private final TableCheck check;
  private final boolean quick;
  private final PartReader reader;
  private final ZoneId zone;

  /** By field id, the number of values in each shard. */
  private final Map<Integer, int[]> dictionarySizes = new HashMap<>();

  CubeCheck(Inventory.CubeData data, TableCheck check, boolean quick) {
    this.data = data;
    this.check = check;
    this.quick = quick;
    reader = new PartReader(check.files(), 0);
    zone = data.cube().time().zone();
  }

  void run() {
    checkCounters();
    data.dictionaries().forEach(this::checkDictionary);
    data.segments().forEach(this::checkSegment);
  }

  private void checkCounters() {
    long events = Segment.eventsOf(data.segments());
    Ledger.Statement ledger = data.ledger();
    if (events != ledger.events()) {
      check.found(
          null,
          "COUNT(*) is %s, but %s accepted records and the ledger's changes make %s."
              .formatted(events, ledger.accepted(), ledger.events()),
          TableCheck.RESTORE);
    }
    long bytes = data.files().stream().mapToLong(StoredFile::bytes).sum();
    if (bytes != data.bytes()) {
      check.found(
          null,
          "Its files have %s bytes, but its running total is %s.".formatted(bytes, data.bytes()),
          TableCheck.RESTORE);
    }
  }

  private void checkDictionary(Inventory.Dictionary dictionary) {
    Map<Integer, Integer> sizes = new HashMap<>();
    for (DictionaryFile file : dictionary.files()) {
      check.isWhole(
          file.file(),
          file.values(),
          REPAIR
              + ". Or else remove the column's count_distinct from the cube, add it again and rebuild.");
      boolean follows = true;
      for (DictionaryFile.Run run : file.runs()) {
        follows &= sizes.getOrDefault(run.shard(), 0) == run.from();
        sizes.put(run.shard(), run.to());
      }
      if (!follows) {
        check.found(
            file.file(),
            "Its ids do not follow those of the dictionary's earlier files.",
            TableCheck.RESTORE);
      }
    }
    if (!sizes.equals(dictionary.sizes())) {
      check.found(
          null,
          "The files of field " + dictionary.fieldId() + "'s dictionary do not add up to its size.",
          TableCheck.RESTORE);
    }
    dictionarySizes.put(
        dictionary.fieldId(),
        IntStream.range(0, Shards.COUNT).map(shard -> sizes.getOrDefault(shard, 0)).toArray());
  }

  private void checkSegment(Segment segment) {
    String remedy = remedyFor(segment);
    Totals base = null;
    for (Part part : segment.parts()) {
      if (!check.isWhole(part.file(), part.rows(), remedy) || quick) {
        continue;
      }
      Totals totals =
          check.reading(part.file(), remedy, () -> Totals.of(part, reader, zone)).orElse(null);
      if (totals != null && part.equals(segment.base())) {
        base = totals;
        checkBase(segment, base, remedy);
      } else if (totals != null && base != null) {
        totals
            .differenceFrom(base)
            .ifPresent(
                difference ->
                    check.found(
                        part.file(),
                        "Its cuboid and the segment's base differ in " + difference + ".",
                        remedy));
      }
    }
  }

  private void checkBase(Segment segment, Totals base, String remedy) {
    StoredFile file = segment.base().file();
    if (!base.byPeriod(Measure.COUNT_ALL).equals(segment.eventsByDay())
        || base.minTime() < segment.minTime()
        || base.maxTime() > segment.maxTime()) {
      check.found(
          file,
          "Its events are not on the days, or in the numbers, that the catalog says.",
          remedy);
    }
    for (Measure measure : segment.base().cuboid().measures()) {
      if (measure.kind() == Measure.Kind.COUNT_DISTINCT) {
        int[] sizes =
            dictionarySizes.getOrDefault(measure.inputs().get(0).id(), new int[Shards.COUNT]);
        if (!base.ids(measure).allMatch(id -> Shards.isGiven(id, sizes))) {
          check.found(
              file, "Its " + measure + " has ids that the dictionary lacks.", TableCheck.RESTORE);
        }
      }
    }
  }

  /** A refresh of all the segment's days does not read it. */
  private String remedyFor(Segment segment) {
    String range =
        data.cube().time().declared()
            ? " --from %s --to %s"
                .formatted(
                    TimeLevel.dateOf(segment.minTime(), zone),
                    TimeLevel.dateOf(segment.maxTime(), zone).plusDays(1))
            : "";
    return "%s. Or else build its events again: tidecube refresh %s%s %s"
        .formatted(
            REPAIR,
            data.cube().name(),
            range,
            data.cube().source().hasTopic() ? "--source kafka" : "FILES");
  }
}
