package io.tidecube.cuboid;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.ColumnType;
import io.tidecube.segment.Level;
import io.tidecube.segment.Period;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimeLevelTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "UTC",
        "Europe/Berlin",
        "Asia/Kathmandu",
        "Australia/Lord_Howe",
        "America/Sao_Paulo",
        "America/St_Johns",
        "Pacific/Apia"
      })
  void bucketsAndPeriodsNestAroundEveryClockChange(String name) {
    ZoneId zone = ZoneId.of(name);
    List<Instant> changes = new ArrayList<>(List.of(Instant.EPOCH));
    zone.getRules().getTransitions().forEach(change -> changes.add(change.getInstant()));
    for (Instant change : changes) {
      for (int minutes = -130; minutes <= 130; minutes += 13) {
        long time = ColumnType.micros(change.plusSeconds(minutes * 60L));
        long from = time;
        long to = time + 1;
        for (TimeLevel level : TimeLevel.values()) {
          assertThat(level.floor(time, zone)).isLessThanOrEqualTo(from);
          assertThat(level.next(time, zone)).isGreaterThanOrEqualTo(to);
          from = level.floor(time, zone);
          to = level.next(time, zone);
          assertThat(
                  List.of(
                      level.floor(from, zone), level.floor(to - 1, zone), level.floor(to, zone)))
              .containsExactly(from, from, to);
        }
        Period day = Period.of(Level.DAY, time, zone);
        Period week = Period.of(Level.WEEK, time, zone);
        assertThat(List.of(from, week.from(), day.from(), time, time + 1, day.to(), week.to(), to))
            .isSorted();
      }
    }
  }

  @Test
  void aWeekEndsWithItsMonth() {
    ZoneId zone = ZoneId.of("Asia/Tokyo");
    Function<String, Long> start = date -> TimeLevel.startOf(LocalDate.parse(date), zone);
    assertThat(Period.of(Level.WEEK, start.apply("2024-04-30"), zone))
        .isEqualTo(new Period(Level.WEEK, start.apply("2024-04-29"), start.apply("2024-05-01")));
    assertThat(Period.of(Level.WEEK, start.apply("2024-05-05"), zone))
        .isEqualTo(new Period(Level.WEEK, start.apply("2024-05-01"), start.apply("2024-05-06")));
  }
}
