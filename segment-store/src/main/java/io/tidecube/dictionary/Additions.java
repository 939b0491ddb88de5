package io.tidecube.dictionary;

import io.tidecube.column.ColumnType;
import io.tidecube.column.ValueDictionary;
import org.jspecify.annotations.Nullable;

/** The new values of one commit. */
final class Additions {
  final ValueDictionary values;

  /** The id of each value, once they are committed. */
  long @Nullable [] ids;

  Additions(ColumnType type) {
    values = ValueDictionary.of(type);
  }
}
