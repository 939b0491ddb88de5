package io.tidecube.sql.function;

import io.tidecube.column.ColumnType;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.IntervalInput;
import io.tidecube.sql.value.TimeSpan;
import io.tidecube.sql.value.Times;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.Zones;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Functions and operators of dates, times and intervals. */
final class TimeFunctions {
  private static final long POSTGRES_EPOCH_SECOND = 946_684_800;

  private TimeFunctions() {}

  static void defineIn(Functions all) {
    arithmetic(all);
    intervals(all);
    buckets(all);
    constructors(all);
    for (String type : List.of("date", "timestamp", "timestamptz", "time", "interval")) {
      all.define(
          "extract(text," + type + ") numeric",
          a -> TimeField.named(a.text(0)).of(a.get(1), a.zone()));
      all.define(
          "date_part(text," + type + ") float8",
          a ->
              TimeField.named(a.text(0))
                  .of(a.get(1) instanceof LocalDate ? a.local(1) : a.get(1), a.zone())
                  .doubleValue());
    }
    for (String type : List.of("timestamp", "timestamptz", "time", "interval")) {
      all.define(
          "to_char(" + type + ",text) text",
          a -> a.text(1).isEmpty() ? null : TimeTemplate.of(a.text(1)).format(a.get(0), a.zone()));
    }
    all.define(
        "timezone(text,timestamptz) timestamp",
        a -> Zones.local(a.instant(1), Zones.named(a.text(0))));
    all.define(
        "timezone(text,timestamp) timestamptz",
        a -> Zones.instant(a.local(1), Zones.named(a.text(0))));
    all.define(
        "timezone(interval,timestamptz) timestamp", a -> Zones.local(a.instant(1), offset(a)));
    all.define("timezone(interval,timestamp) timestamptz", a -> a.local(1).toInstant(offset(a)));
    all.define(
        "now current_timestamp transaction_timestamp statement_timestamp() timestamptz",
        a -> a.session().now());
    all.define("localtimestamp() timestamp", TimeFunctions::now);
    all.define("localtime() time", a -> now(a).toLocalTime());
    all.define("current_timestamp(int) timestamptz", a -> rounded(a.session().now(), a.whole(0)));
    all.define("localtimestamp(int) timestamp", a -> rounded(now(a), a.whole(0)));
    all.define("localtime(int) time", a -> rounded(now(a).toLocalTime(), a.whole(0)));
    for (String type : List.of("timestamp", "timestamptz")) {
      // PostgreSQL rounds a half away from its epoch.
      all.define(
          "$%s(%s,int) %s".formatted(type, type, type),
          a -> {
            Temporal time = (Temporal) a.get(0);
            boolean early = micros(a, 0) < POSTGRES_EPOCH_SECOND * Interval.SECOND;
            return rounded(early ? time.minus(1, ChronoUnit.NANOS) : time, a.whole(1));
          });
    }
    all.define(
        "$time(time,int) time",
        a ->
            timeOfDay(
                (LocalDateTime) rounded(LocalDate.EPOCH.atTime((LocalTime) a.get(0)), a.whole(1))));
    all.define("current_date() date", a -> now(a).toLocalDate());
  }

  /** Rounds to so many decimal places of a second. */
  private static Temporal rounded(Temporal time, long places) {
    long unit = (long) Math.pow(10, 9 - (int) Math.max(0, Math.min(places, 6)));
    long over = time.getLong(ChronoField.NANO_OF_SECOND) % unit;
    return time.plus(over * 2 < unit ? -over : unit - over, ChronoUnit.NANOS);
  }

  private static void arithmetic(Functions all) {
    commutative(
        all, "+", "date", "int", "date", a -> Times.checked(a.date(0).plusDays(a.whole(1))));
    all.define("-(date,int) date", a -> Times.checked(a.date(0).minusDays(a.whole(1))));
    all.define("-(date,date) int", a -> a.date(0).toEpochDay() - a.date(1).toEpochDay());
    commutative(all, "+", "date", "time", "timestamp", a -> a.date(0).atTime((LocalTime) a.get(1)));
    shifts(all, "date", "timestamp", (a, by) -> Times.plus(a.local(0), by));
    shifts(all, "timestamp", "timestamp", (a, by) -> Times.plus(a.local(0), by));
    shifts(all, "timestamptz", "timestamptz", (a, by) -> Times.plus(a.instant(0), by, a.zone()));
    shifts(
        all,
        "time",
        "time",
        (a, by) -> ((LocalTime) a.get(0)).plus(by.micros(), ChronoUnit.MICROS));
    all.define(
        "-(time,time) interval",
        a ->
            new Interval(
                0, 0, ChronoUnit.MICROS.between((LocalTime) a.get(1), (LocalTime) a.get(0))));
    for (String type : List.of("timestamp", "timestamptz")) {
      all.define(
          "-(" + type + "," + type + ") interval", a -> Times.between(micros(a, 1), micros(a, 0)));
      all.define(
          "age(" + type + "," + type + ") interval",
          a -> Times.age(a.local(0), a.local(1), micros(a, 0) < micros(a, 1)));
      all.define(
          "age(" + type + ") interval",
          a -> {
            LocalDateTime today = TimeSpan.DAY.truncate(now(a));
            return Times.age(today, a.local(0), today.isBefore(a.local(0)));
          });
    }
  }

  private static void intervals(Functions all) {
    all.define("+(interval,interval) interval", a -> a.interval(0).plus(a.interval(1)));
    all.define("-(interval,interval) interval", a -> a.interval(0).plus(a.interval(1).negate()));
    all.define("-(interval) interval", a -> a.interval(0).negate());
    commutative(all, "*", "interval", "float8", "interval", a -> a.interval(0).times(a.real(1)));
    all.define("/(interval,float8) interval", a -> a.interval(0).dividedBy(a.real(1)));
    all.define("justify_hours(interval) interval", a -> a.interval(0).justifyHours());
    all.define("justify_days(interval) interval", a -> a.interval(0).justifyDays());
    all.define(
        "$interval(text,text) interval",
        a -> {
          TimeSpan unit = TimeSpan.named(a.text(1));
          Interval interval = IntervalInput.parse(a.text(0), unit);
          return unit == TimeSpan.SECOND || unit == TimeSpan.WEEK
              ? interval
              : unit.truncate(interval);
        });
  }

  private static void buckets(Functions all) {
    all.define(
        "date_trunc(text,timestamp) timestamp",
        a -> TimeSpan.named(a.text(0)).truncate(a.local(1)));
    all.define(
        "date_trunc(text,timestamptz,text?) timestamptz",
        a ->
            TimeSpan.named(a.text(0))
                .truncate(a.instant(1), a.size() > 2 ? Zones.named(a.text(2)) : a.zone()));
    all.define(
        "date_trunc(text,interval) interval",
        a -> TimeSpan.named(a.text(0)).truncate(a.interval(1)));
    all.define(
        "date_bin(interval,timestamp,timestamp) timestamp",
        a -> Times.checked(Times.local(bin(a))));
    all.define(
        "date_bin(interval,timestamptz,timestamptz) timestamptz",
        a -> Times.checked(ColumnType.instant(bin(a))));
    all.define("time_bucket(interval,date,date?) date", a -> localBucket(a).toLocalDate());
    all.define("time_bucket(interval,timestamp,timestamp?) timestamp", TimeFunctions::localBucket);
    all.define(
        "time_bucket(interval,timestamptz,timestamptz?) timestamptz",
        a -> bucket(a, ZoneOffset.UTC, a.size() > 2 ? Times.local(micros(a, 2)) : null));
    all.define(
        "time_bucket(interval,timestamptz,text) timestamptz",
        a -> bucket(a, Zones.named(a.text(2)), null));
  }

  private static void constructors(Functions all) {
    all.define("make_date(int,int,int) date", TimeFunctions::makeDate);
    all.define("make_time(int,int,float8) time", a -> timeOfDay(makeTime(LocalDate.EPOCH, a, 0)));
    all.define(
        "make_timestamp(int,int,int,int,int,float8) timestamp", a -> makeTime(makeDate(a), a, 3));
    all.define(
        "make_timestamptz(int,int,int,int,int,float8,text?) timestamptz",
        a ->
            Zones.instant(
                makeTime(makeDate(a), a, 3), a.size() > 6 ? Zones.ofSuffix(a.text(6)) : a.zone()));
    all.define(
        "make_interval(int?,int?,int?,int?,int?,int?,float8?) interval",
        a -> {
          long[] part = new long[6];
          Arrays.setAll(part, i -> i < a.size() ? a.whole(i) : 0);
          return Interval.of(
                  part[0] * 12 + part[1],
                  part[2] * 7 + part[3],
                  part[4] * Interval.HOUR + part[5] * Interval.MINUTE)
              .plus(new Interval(0, 0, Interval.SECOND).times(a.size() > 6 ? a.real(6) : 0));
        });
    all.define(
        "to_timestamp(float8) timestamptz",
        a -> {
          // PostgreSQL rounds after moving to its own epoch, the year 2000.
          long micros =
              new Interval(0, 0, Interval.SECOND).times(a.real(0) - POSTGRES_EPOCH_SECOND).micros();
          return Times.checked(ColumnType.instant(micros).plusSeconds(POSTGRES_EPOCH_SECOND));
        });
    all.define(
        "to_timestamp(text,text) timestamptz",
        a -> new TemplateReader(a.text(0), TimeTemplate.of(a.text(1))).instant(a.zone()));
    all.define(
        "to_date(text,text) date",
        a -> new TemplateReader(a.text(0), TimeTemplate.of(a.text(1))).date());
  }

  private static void shifts(
      Functions all, String type, String result, BiFunction<Arguments, Interval, Object> shift) {
    commutative(all, "+", type, "interval", result, a -> shift.apply(a, a.interval(1)));
    all.define("-(" + type + ",interval) " + result, a -> shift.apply(a, a.interval(1).negate()));
  }

  private static void commutative(
      Functions all,
      String name,
      String left,
      String right,
      String result,
      ScalarFunction.Body body) {
    all.define(name + "(" + left + "," + right + ") " + result, body);
    all.define(
        name + "(" + right + "," + left + ") " + result,
        a ->
            body.apply(
                new Arguments(List.of(a.get(1), a.get(0)), a.session(), a.checkCancelled())));
  }

  private static LocalDateTime now(Arguments a) {
    return Zones.local(a.session().now(), a.zone());
  }

  private static ZoneOffset offset(Arguments a) {
    return ZoneOffset.ofTotalSeconds(Math.toIntExact(a.interval(0).span().toSeconds()));
  }

  private static long micros(Arguments a, int index) {
    return a.get(index) instanceof Instant instant
        ? ColumnType.micros(instant)
        : Times.micros(a.local(index));
  }

  private static long bin(Arguments a) {
    return Times.bin(a.interval(0), micros(a, 1), micros(a, 2));
  }

  private static LocalDateTime localBucket(Arguments a) {
    return Times.bucket(a.interval(0), a.local(1), a.size() > 2 ? a.local(2) : null);
  }

  private static Instant bucket(Arguments a, ZoneId zone, @Nullable LocalDateTime origin) {
    return Zones.instant(
        Times.bucket(a.interval(0), Zones.local(a.instant(1), zone), origin), zone);
  }

  private static LocalDate makeDate(Arguments a) {
    return Times.checked(LocalDate.of((int) a.whole(0), (int) a.whole(1), (int) a.whole(2)));
  }

  /** The time on the first day of 1970. The midnight that ends it is refused. */
  private static LocalTime timeOfDay(LocalDateTime time) {
    if (!time.toLocalDate().equals(LocalDate.EPOCH)) {
      throw ValueErrors.outOfRange("time");
    }
    return time.toLocalTime();
  }

  private static LocalDateTime makeTime(LocalDate date, Arguments a, int from) {
    double seconds = a.real(from + 2);
    if (!(seconds >= 0 && seconds <= 60)) {
      throw ValueErrors.outOfRange("time field value");
    }
    return Times.checked(
        date.atTime((int) a.whole(from), (int) a.whole(from + 1))
            .plus((long) Math.rint(seconds * Interval.SECOND), ChronoUnit.MICROS));
  }
}
