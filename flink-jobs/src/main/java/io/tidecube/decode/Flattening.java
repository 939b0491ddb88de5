package io.tidecube.decode;

import static java.util.Objects.requireNonNull;

import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.segment.LookupUse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fills the computed and lookup columns of the current record, and applies the cube's filter. */
final class Flattening {
  private final Cube cube;
  private final @Nullable Catalog catalog;
  private final Map<Field, Slot> slots = new HashMap<>();
  private final Map<Slot, Runnable> fillers = new LinkedHashMap<>();
  private final List<LookupFiller> lookups = new ArrayList<>();
  private final @Nullable FormulaFiller filter;
  private final Slot verdict;

  /** All that the filter reads, each after what it reads in turn. */
  private final Set<Slot> filterInputs = new LinkedHashSet<>();

  /** Takes a slot for each field that is read from the record, and for the time. */
  Flattening(Cube cube, @Nullable Catalog catalog, List<Slot> read, TimeReader times) {
    this.cube = cube;
    this.catalog = catalog;
    read.forEach(slot -> slots.put(slot.field, slot));
    for (FlatTable.Derived column : cube.flat().columns()) {
      Field field = column.field();
      Slot slot = derivedSlot(field, times, cube.reading(field).onError() == Cube.OnError.SET_NULL);
      List<Slot> inputs = slotsOf(column.inputs());
      if (column.formula() != null) {
        fillers.put(slot, new FormulaFiller(cube, column.formula(), inputs, slot));
      } else {
        LookupFiller lookup = new LookupFiller(requireNonNull(column.join()), inputs, slot);
        lookups.add(lookup);
        fillers.put(slot, lookup);
      }
      slots.put(field, slot);
    }
    FlatTable.Formula condition = cube.flat().filter();
    verdict = derivedSlot(new Field(-1, "source.filter", ColumnType.BOOLEAN), times, false);
    if (condition == null) {
      filter = null;
    } else {
      filter = new FormulaFiller(cube, condition, slotsOf(condition.inputs()), verdict);
      condition.inputs().forEach(this::addFilterInput);
    }
  }

  private static Slot derivedSlot(Field field, TimeReader times, boolean nullOnError) {
    return new Slot(field, new Token(), new ValueReader(field.type(), times), nullOnError);
  }

  private void addFilterInput(Field field) {
    if (!filterInputs.contains(slotOf(field))) {
      cube.flat()
          .derivationOf(field)
          .ifPresent(column -> column.inputs().forEach(this::addFilterInput));
      filterInputs.add(slotOf(field));
    }
  }

  Slot slotOf(Field field) {
    return requireNonNull(slots.get(field));
  }

  private List<Slot> slotsOf(List<Field> fields) {
    return fields.stream().map(this::slotOf).toList();
  }

  /** Takes up the lookups' current rows, for the whole batch. */
  void beginBatch() {
    if (!lookups.isEmpty()) {
      Catalog source = requireNonNull(catalog, "A cube with lookups is decoded with its catalog");
      List<LookupSnapshot> current = source.tables().lookups();
      lookups.forEach(lookup -> lookup.beginBatch(source.lookups(), current));
    }
  }

  /**
   * Whether the filter leaves the record out, whatever its other fields hold. False if what the
   * filter reads is faulty, since decoding will reject the record for that.
   *
   * @throws Refusal if the filter itself fails
   */
  boolean leavesOut(Consumer<Slot> read) {
    if (filter == null) {
      return false;
    }
    for (Slot slot : filterInputs) {
      try {
        Runnable filler = fillers.get(slot);
        if (filler == null) {
          read.accept(slot);
        } else {
          filler.run();
        }
      } catch (Refusal unfit) {
        if (!slot.nullOnError) {
          return false;
        }
        slot.isNull = true;
      }
    }
    filter.run();
    return verdict.isNull || verdict.value.number == 0;
  }

  /** Fills every derived column and gives null, or gives the reason to reject the record. */
  @Nullable String fill() {
    if (fillers.isEmpty()) {
      return null;
    }
    for (Map.Entry<Slot, Runnable> column : fillers.entrySet()) {
      try {
        column.getValue().run();
      } catch (Refusal failure) {
        if (!column.getKey().nullOnError) {
          return failure.why();
        }
        column.getKey().isNull = true;
      }
    }
    return null;
  }

  /** Notes that the record that was filled last is in the batch. */
  void accepted() {
    for (int i = 0; i < lookups.size(); i++) {
      lookups.get(i).accepted();
    }
  }

  /** Ends the batch, whose other outcomes are given. */
  Decoded finish(Events events, int pastRetention, int filtered) {
    Map<String, LookupUse> uses = new HashMap<>();
    Map<String, Long> unmatched = new HashMap<>();
    if (events.size() > 0) {
      lookups.forEach(lookup -> lookup.report(uses, unmatched));
    }
    return new Decoded(events, pastRetention, filtered, uses, unmatched);
  }
}
