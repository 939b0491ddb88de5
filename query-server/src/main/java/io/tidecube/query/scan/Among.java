package io.tidecube.query.scan;

import io.tidecube.column.BytesColumn;
import io.tidecube.column.Column;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.column.ValueDictionary;
import java.util.Arrays;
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

  /** 1 for each entry that passes, and 0 for the others. */
  byte[] passes(PlainColumn entries) {
    byte[] passes = new byte[entries.size()];
    if (wanted.size() == 1 && entries instanceof BytesColumn texts) {
      markEqual((BytesColumn) wanted.values(), texts, passes);
    } else {
      int[] found = wanted.find(entries, Selection.all(passes.length));
      for (int entry = 0; entry < passes.length; entry++) {
        passes[entry] = (byte) (~found[entry] >>> 31);
      }
    }
    boolean[] nulls = entries.nulls();
    for (int entry = 0; nulls != null && entry < passes.length; entry++) {
      passes[entry] = nulls[entry] ? 0 : passes[entry];
    }
    return passes;
  }

  /** Texts mostly differ in their length or last byte, which is cheaper to see than a hash. */
  private static void markEqual(BytesColumn one, BytesColumn texts, byte[] passes) {
    byte[] text = Arrays.copyOfRange(one.data(), one.offsets()[0], one.offsets()[1]);
    byte[] data = texts.data();
    int[] offsets = texts.offsets();
    for (int entry = 0; entry < passes.length; entry++) {
      int end = offsets[entry + 1];
      if (end - offsets[entry] == text.length
          && (text.length == 0 || data[end - 1] == text[text.length - 1])
          && Arrays.equals(data, offsets[entry], end, text, 0, text.length)) {
        passes[entry] = 1;
      }
    }
  }
}
