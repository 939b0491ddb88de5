package io.tidecube.job;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Events;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.Selection;
import io.tidecube.dictionary.Shards;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Splits batches by the task that has the dictionary shard of one column's value. */
final class ShardRouter extends Stage {
  private final Field field;

  ShardRouter(Field field) {
    this.field = field;
  }

  @Override
  void accept(Parcel parcel) {
    if (!(parcel instanceof Parcel.Rows rows)) {
      emit(parcel);
      return;
    }
    int tasks = tasks();
    int here = task();
    int[] owners = Shards.of(rows.events().values(field.id()).plain());
    for (int row = 0; row < owners.length; row++) {
      owners[row] = owners[row] < 0 ? here : Shards.owner(owners[row], tasks);
    }
    List<Selection> byTask = Selection.split(owners, tasks);
    for (int task = 0; task < tasks; task++) {
      if (byTask.get(task).count() > 0) {
        emit(new Parcel.Rows(take(rows.events(), byTask.get(task)), task));
      }
    }
  }

  private static Events take(Events events, Selection rows) {
    Map<Integer, Column> values = new HashMap<>();
    Map<Integer, LongColumn> ids = new HashMap<>();
    events.values().forEach((id, column) -> values.put(id, withoutWaste(column.take(rows))));
    events.ids().forEach((id, column) -> ids.put(id, column.take(rows)));
    return new Events(rows.count(), values, ids);
  }

  private static Column withoutWaste(Column column) {
    return column instanceof CodedColumn coded && coded.dictionary().size() > coded.size()
        ? coded.trimmed()
        : column;
  }
}
