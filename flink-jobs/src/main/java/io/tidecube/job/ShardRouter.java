package io.tidecube.job;

import io.tidecube.column.Field;
import io.tidecube.column.Selection;
import io.tidecube.dictionary.Shards;
import java.util.List;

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
        emit(new Parcel.Rows(rows.events().take(byTask.get(task)), task));
      }
    }
  }
}
