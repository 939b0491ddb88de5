package io.tidecube.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodesTest {
  /** Each count of entries is at the edge of a width. */
  @ParameterizedTest
  @ValueSource(ints = {2, 256, 257, 65_536, 65_537})
  void everyWidthHoldsItsGreatestCode(int entries) {
    int last = entries - 1;
    Codes codes = Codes.narrowest(new int[] {last, 0, last, 0, last}, entries);
    Selection rows = new Selection(new int[] {1, 2, 4, 0}, 3);
    byte[] passes = new byte[entries];
    boolean[] wanted = new boolean[entries];
    passes[last] = 1;
    wanted[last] = true;
    int[] numbers = {1, 2, 3};

    codes.appendTo(numbers, entries, rows);
    Selection passing = codes.passing(passes, rows, new int[] {7, 8, 9});

    assertThat(codes.at(4)).isEqualTo(last);
    assertThat(codes.at(rows)).startsWith(0, last, last);
    assertThat(numbers).containsExactly(entries, 2 * entries + last, 3 * entries + last);
    assertThat(Arrays.copyOf(passing.rows(), passing.count())).containsExactly(8, 9);
    assertThat(codes.next(wanted, rows, 0)).isEqualTo(1);
    assertThat(codes.next(new boolean[entries], rows, 0)).isEqualTo(3);
  }
}
