package io.tidecube.measure;

import io.tidecube.column.ByteReader;
import io.tidecube.column.ByteWriter;
import io.tidecube.column.BytesColumn;
import io.tidecube.column.BytesDictionary;
import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.LongColumn;
import io.tidecube.column.PlainColumn;
import io.tidecube.column.Selection;
import io.tidecube.kernel.Grouper;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the keys of a top-N by their stored form. Each of a key's columns is a varint, 0 for
 * NULL: otherwise 1 and then a signed varint, or one more than the length of the bytes that follow.
 */
final class TopNKeys {
  private final List<ColumnType> types;
  private final BytesDictionary encoded = new BytesDictionary();

  TopNKeys(List<Field> key) {
    types = key.stream().map(Field::type).toList();
  }

  /** The number of each selected row's key. */
  int[] numbersOf(List<Column> columns, Selection rows) {
    List<CodedColumn> coded = columns.stream().map(CodedColumn::of).toList();
    // Each key is encoded once. With one column, its dictionary already tells keys apart.
    Grouper distinct = new Grouper(types);
    int[] numbers =
        coded.size() == 1 ? rows.gather(coded.get(0).codes()) : distinct.assign(columns, rows);
    int[] known =
        new int[coded.size() == 1 ? coded.get(0).dictionary().size() : distinct.groupCount()];
    ByteWriter out = new ByteWriter(64);
    for (int i = 0; i < numbers.length; i++) {
      if (known[numbers[i]] == 0) {
        out.truncate(0);
        for (CodedColumn key : coded) {
          encode(key.dictionary(), key.codeOfRow().at(rows.row(i)), out);
        }
        known[numbers[i]] = encoded.codeOf(out.array(), 0, out.size()) + 1;
      }
      numbers[i] = known[numbers[i]] - 1;
    }
    return numbers;
  }

  private static void encode(PlainColumn values, int row, ByteWriter out) {
    if (values.isNull(row)) {
      out.writeVarint(0);
    } else if (values instanceof BytesColumn bytes) {
      out.writeVarint(bytes.length(row) + 1L);
      out.write(bytes.data(), bytes.offsets()[row], bytes.offsets()[row + 1]);
    } else {
      out.writeVarint(1);
      out.writeSigned(((LongColumn) values).values()[row]);
    }
  }

  /** Reads a stored key, and gives its number. */
  int read(ByteReader in) {
    int from = in.position();
    for (ColumnType type : types) {
      int head = (int) in.readVarint();
      if (head > 0 && type.heldAsBytes()) {
        in.skip(head - 1);
      } else if (head > 0) {
        in.readSigned();
      }
    }
    return encoded.codeOf(in.array(), from, in.position());
  }

  /** The stored forms, by number. */
  BytesColumn stored() {
    return (BytesColumn) encoded.values();
  }

  List<@Nullable Object> box(int number) {
    BytesColumn stored = stored();
    ByteReader in = new ByteReader(stored.data(), stored.offsets()[number]);
    List<@Nullable Object> values = new ArrayList<>();
    for (ColumnType type : types) {
      int head = (int) in.readVarint();
      if (head == 0) {
        values.add(null);
      } else {
        values.add(
            type.heldAsBytes()
                ? type.box(in.array(), in.skip(head - 1), in.position())
                : type.box(in.readSigned()));
      }
    }
    return values;
  }

  long retainedBytes() {
    return encoded.retainedBytes();
  }
}
