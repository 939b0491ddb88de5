package io.tidecube.decode;

import io.tidecube.catalog.Catalog;
import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Computes the lookup and expression columns of decoded events anew. An expression that reads the
 * time keeps its value, since events have their time only to the grain. One thread uses it.
 */
public final class Rederiver {
  private final List<Slot> inputs;
  private final List<Slot> outputs;
  private final Flattening flattening;

  public Rederiver(Cube cube, Catalog catalog, Set<Field> wanted) {
    TimeReader times = new TimeReader(cube.time());
    Set<Field> involved = involved(cube, wanted);
    List<FlatTable.Derived> computed =
        involved.stream().flatMap(field -> recomputed(cube, field).stream()).toList();
    inputs =
        computed.stream()
            .flatMap(column -> column.inputs().stream())
            .distinct()
            .filter(field -> recomputed(cube, field).isEmpty())
            .map(field -> new Slot(field, new Token(), new ValueReader(field.type(), times), false))
            .toList();
    flattening =
        new Flattening(cube.withFlat(new FlatTable(computed, null)), catalog, inputs, times);
    outputs = computed.stream().map(column -> flattening.slotOf(column.field())).toList();
  }

  /** The fields, time aside, that events must bring for the wanted ones to be known. */
  public static List<Field> inputsOf(Cube cube, Set<Field> wanted) {
    return involved(cube, wanted).stream()
        .filter(field -> field.id() != Field.TIME_ID && recomputed(cube, field).isEmpty())
        .toList();
  }

  /** Each field comes after those that it is computed from. */
  private static Set<Field> involved(Cube cube, Set<Field> wanted) {
    Set<Field> fields = new LinkedHashSet<>();
    wanted.forEach(field -> involve(cube, field, fields));
    return fields;
  }

  private static void involve(Cube cube, Field field, Set<Field> fields) {
    if (!fields.contains(field)) {
      recomputed(cube, field)
          .ifPresent(column -> column.inputs().forEach(input -> involve(cube, input, fields)));
      fields.add(field);
    }
  }

  private static Optional<FlatTable.Derived> recomputed(Cube cube, Field field) {
    return cube.flat()
        .derivationOf(field)
        .filter(column -> !column.inputs().contains(cube.time().field()));
  }

  /** Throws if an expression fails for an event, unless its column is set to NULL on an error. */
  public Decoded apply(Events events) {
    flattening.beginBatch();
    List<PlainColumn> columns =
        inputs.stream().map(slot -> events.values(slot.field.id()).plain()).toList();
    List<ColumnSink> sinks =
        outputs.stream()
            .map(slot -> new ColumnSink(slot.field.type(), true, events.size()))
            .toList();
    for (int row = 0; row < events.size() && !outputs.isEmpty(); row++) {
      for (int i = 0; i < inputs.size(); i++) {
        inputs.get(i).set(columns.get(i), row);
      }
      String failure = flattening.fill();
      if (failure != null) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "A stored event does not fit the cube now. "
                + failure
                + " Mend the expression, or give its column on_error: set_null.");
      }
      flattening.accepted();
      for (int i = 0; i < outputs.size(); i++) {
        if (outputs.get(i).isNull) {
          sinks.get(i).addNull();
        } else {
          sinks.get(i).add(outputs.get(i).value);
        }
      }
    }
    Map<Integer, Column> values = new HashMap<>(events.values());
    for (int i = 0; i < outputs.size(); i++) {
      values.put(outputs.get(i).field.id(), sinks.get(i).build());
    }
    return flattening.finish(new Events(events.size(), values, Map.of()), 0, 0);
  }
}
