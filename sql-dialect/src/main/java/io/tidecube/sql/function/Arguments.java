package io.tidecube.sql.function;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.Session;
import io.tidecube.sql.value.Casts;
import io.tidecube.sql.value.Interval;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values passed to one call of a function. The typed getters are for values that are not NULL.
 */
record Arguments(List<@Nullable Object> values, Session session, Runnable checkCancelled) {
  /** Called at each step of a loop that can be long, with a count of its steps. */
  void step(int count) {
    if ((count & 0xFF) == 0xFF) {
      checkCancelled.run();
    }
  }

  int size() {
    return values.size();
  }

  Object get(int index) {
    return requireNonNull(values.get(index));
  }

  String text(int index) {
    return (String) get(index);
  }

  long whole(int index) {
    return (Long) get(index);
  }

  double real(int index) {
    return ((Number) get(index)).doubleValue();
  }

  BigDecimal numeric(int index) {
    return (BigDecimal) get(index);
  }

  LocalDate date(int index) {
    return (LocalDate) get(index);
  }

  /** A date, timestamp or timestamptz on the session's wall clock. */
  LocalDateTime local(int index) {
    return Casts.toLocal(get(index), zone());
  }

  Instant instant(int index) {
    return (Instant) get(index);
  }

  Interval interval(int index) {
    return (Interval) get(index);
  }

  List<?> array(int index) {
    return (List<?>) get(index);
  }

  ZoneId zone() {
    return session.zone();
  }
}
