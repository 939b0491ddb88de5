package io.tidecube.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueDictionaryTest {
  @Test
  void aLargeDictionaryCodesNewAndKnownValuesInOrderOfAppearance() {
    SplittableRandom random = new SplittableRandom(2);
    ValueDictionary dictionary = new BytesDictionary();
    Map<String, Integer> seen = new HashMap<>();
    for (int batch = 0; batch < 20; batch++) {
      List<String> values =
          random.ints(3000, 0, 40_000).mapToObj(value -> "v".repeat(value % 30) + value).toList();
      BytesColumn.Builder column = new BytesColumn.Builder(0);
      values.forEach(value -> column.add(value.getBytes(UTF_8), 0, value.length()));
      assertThat(dictionary.codesOf(column.build(), Selection.range(100, 3000)))
          .isEqualTo(
              values.stream()
                  .skip(100)
                  .mapToInt(value -> seen.computeIfAbsent(value, first -> seen.size()))
                  .toArray());
    }
    assertThat(dictionary.size()).isGreaterThan(30_000);
  }

  /** Among so many, some dozens of values share all 32 bits of their hash with another. */
  @Test
  void findsEachValueWhateverItsHashCollidesWith() {
    int count = 600_000;
    BytesColumn.Builder values = new BytesColumn.Builder(2 * count);
    for (int value = 0; value < 2 * count; value++) {
      values.addBoxed(ColumnType.VARCHAR, "value number " + value);
    }
    ValueDictionary dictionary = new BytesDictionary();
    dictionary.codesOf(values.build(), Selection.all(count));

    int[] found = dictionary.find(values.build(), Selection.all(2 * count));

    assertThat(IntStream.range(0, 2 * count).filter(row -> found[row] != (row < count ? row : -1)))
        .isEmpty();
  }
}
