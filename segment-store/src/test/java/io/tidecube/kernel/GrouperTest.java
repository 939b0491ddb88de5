package io.tidecube.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.CodedColumn;
import io.tidecube.column.Column;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Selection;
import io.tidecube.testing.RandomValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrouperTest {
  /** Covers direct, hashed and multi-word keys, with layouts that widen between batches. */
  @ParameterizedTest
  @CsvSource({"0, 1", "1, 5", "3, 4", "2, 3000", "9, 2000", "40, 6"})
  void groupsAndOrdersAsASortedSetDoes(int keyCount, int distinct) {
    Random random = new Random(keyCount);
    List<ColumnType> types =
        IntStream.range(0, keyCount)
            .mapToObj(key -> RandomValues.TYPES.get(key % RandomValues.TYPES.size()))
            .toList();
    Grouper grouper = new Grouper(types);
    check(grouper, types, distinct, random);
    grouper.clear();
    check(grouper, types, 1 + distinct / 10, random);
    grouper.clear();
    check(grouper, types, distinct * 3, random);
  }

  private static void check(Grouper grouper, List<ColumnType> types, int distinct, Random random) {
    int keyCount = types.size();
    Map<Object[], Integer> expected =
        new TreeMap<>((a, b) -> Arrays.compare(a, b, RandomValues::compare));
    List<Object[]> rows = new ArrayList<>();
    for (int batch = 1; batch <= 4; batch++) {
      int values = Math.max(1, distinct * batch / 4);
      for (int row = 0; row < 800; row++) {
        rows.add(
            types.stream().map(type -> RandomValues.next(random, type, values, 0.05)).toArray());
      }
      List<Column> columns =
          IntStream.range(0, keyCount)
              .<Column>mapToObj(
                  key -> Column.of(types.get(key), rows.stream().map(row -> row[key]).toList()))
              .toList();
      int[] groups = grouper.assign(columns, Selection.range(100, rows.size()));
      for (int i = 0; i < groups.length; i++) {
        expected.putIfAbsent(rows.get(100 + i), expected.size());
        assertThat(groups[i]).isEqualTo(expected.get(rows.get(100 + i)));
      }
    }
    Selection order =
        RowOrder.of(grouper.keys().stream().map(RowOrder::ranked).toList(), grouper.groupCount());
    assertThat(Arrays.stream(order.rows(), 0, order.count()).boxed().toList())
        .isEqualTo(List.copyOf(expected.values()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "k", "https://example.org/a/long/path/"})
  void ranksTextThatSharesAStartOrDiffersOnlyLate(String start) {
    Random random = new Random(1);
    List<String> pieces = List.of("", "\0", "a", "\u007f", "é", "same-for-long");
    List<String> values = new ArrayList<>(Arrays.asList(null, start));
    for (int i = 0; i < 2000; i++) {
      values.add(
          start
              + random
                  .ints(5, 0, pieces.size())
                  .mapToObj(pieces::get)
                  .collect(Collectors.joining()));
    }
    Collections.shuffle(values, random);

    CodedColumn ranked = RowOrder.ranked(CodedColumn.of(Column.of(ColumnType.VARCHAR, values)));

    assertThat(boxed(ranked)).isEqualTo(values);
    values.sort(Comparator.nullsLast(Comparator.naturalOrder()));
    assertThat(boxed(ranked.dictionary())).isEqualTo(values);
  }

  private static List<Object> boxed(Column column) {
    return IntStream.range(0, column.size())
        .mapToObj(row -> column.box(ColumnType.VARCHAR, row))
        .toList();
  }
}
