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
import it.unimi.dsi.fastutil.ints.IntArrayList;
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
    // Each key is encoded once. With one column, its dictionary already tells keys apart.
    CodedColumn first = CodedColumn.of(columns.get(0));
    Grouper distinct = new Grouper(types);
    int[] keys = columns.size() == 1 ? first.codeOfRow().at(rows) : distinct.assign(columns, rows);
    int[] places = new int[columns.size() == 1 ? first.dictionary().size() : distinct.groupCount()];
    IntArrayList firstRows = new IntArrayList();
    int[] numbers = new int[rows.count()];
    for (int i = 0; i < numbers.length; i++) {
      if (places[keys[i]] == 0) {
        firstRows.add(rows.row(i));
        places[keys[i]] = firstRows.size();
      }
      numbers[i] = places[keys[i]] - 1;
    }
    int[] found = numberEach(columns, new Selection(firstRows.elements(), firstRows.size()));
    return new Selection(numbers, numbers.length).gather(found);
  }

  /** Each step is taken for all rows in turn, so that their cache misses overlap. */
  private int[] numberEach(List<Column> columns, Selection rows) {
    List<PlainColumn> values = columns.stream().map(column -> column.take(rows).plain()).toList();
    BytesColumn.Builder keys = new BytesColumn.Builder(rows.count());
    for (int row = 0; row < rows.count(); row++) {
      for (int column = 0; column < values.size(); column++) {
        encode(values.get(column), row, keys.out());
      }
      keys.endRow();
    }
    return encoded.codesOf(keys.build(), Selection.all(rows.count()));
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
