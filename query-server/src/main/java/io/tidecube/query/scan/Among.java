package io.tidecube.query.scan;

import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import java.util.List;

/**
 * A condition that is true just where a field has one of some values. It is tested on values as
 * they are held, which matters for a key with nearly as many values as rows.
 */
public final class Among {
  private final Field field;
  private final ValueDictionary wanted;

  /** Takes boxed values of the field's type. */
  public Among(Field field, List<?> values) {
    this.field = field;
    wanted = ValueDictionary.of(field.type());
    wanted.codesOf(Column.of(field.type(), values), Selection.all(values.size()));
  }

  Field field() {
    return field;
  }

  /** 0 for each entry that passes, and 1 for the others. */
  long[] failures(PlainColumn entries) {
    int[] found = wanted.find(entries, Selection.all(entries.size()));
    long[] failures = new long[found.length];
    for (int entry = 0; entry < found.length; entry++) {
      failures[entry] = entries.isNull(entry) ? 1 : found[entry] >>> 31;
    }
    return failures;
  }
}
