package io.tidecube.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnswerTest {
  @ParameterizedTest
  @CsvSource({
    "true, 2024-04-01T00:00:00+00:00, 2024-04-01 00:00:00.0, true",
    "true, 2024-04-01T00:00Z, 2024-04-01 01:00:00, false",
    "true, 12.50, 12.5, true",
    "true, 116000000.01, 116000000.02, false",
    "true, 74.6666666666666667, 74.66666666666667, true",
    "true, '', 0, false",
    "false, 101.9, 100, true",
    "false, 102.1, 100, false"
  })
  void comparesValuesAcrossEngines(boolean exact, String ours, String theirs, boolean same) {
    assertThat(
            new Answer(List.of(List.of(ours)), exact, 0)
                .differenceFrom(List.of(List.of(theirs)))
                .isEmpty())
        .isEqualTo(same);
  }

  @Test
  void noticesMissingRows() {
    assertThat(new Answer(List.of(), true, 0).differenceFrom(List.of(List.of("1"))))
        .contains("0 rows against 1");
  }
}
