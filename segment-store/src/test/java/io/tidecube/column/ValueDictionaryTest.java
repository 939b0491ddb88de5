package io.tidecube.column;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ValueDictionaryTest {
  @Test
  void aLargeDictionaryCodesNewAndKnownValuesInOrderOfAppearance() {
    SplittableRandom random = new SplittableRandom(2);
    ValueDictionary dictionary = new BytesDictionary();
    Map<String, Integer> seen = new HashMap<>();
    for (int batch = 0; batch < 20; batch++) {
      List<String> values = random.ints(3000, 0, 40_000).mapToObj(value -> "v" + value).toList();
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
}
