package io.tidecube.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.column.ColumnType;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.run.TimeConstancy;
import io.tidecube.sql.value.TimeInput;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeConstancyTest {
  private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");
  private static final long HOUR = 3_600_000_000L;

  private static final List<String> HAND_WRITTEN =
      List.of(
          """
          ts BETWEEN '2024-03-10T06:03:17.412Z' AND '2024-11-03T06:00:00Z'
          ts = '2024-03-10T07:00:00Z'
          ts IN ('2024-03-10T07:00:00Z', '2024-01-31', NULL)
          ts::timestamp < '2024-11-03 01:30'
          ts::timestamp::timestamptz < '2024-11-03T06:10:00Z'
          (ts AT TIME ZONE 'UTC' AT TIME ZONE 'America/New_York') < '2024-03-10T07:20:00Z'
          (ts AT TIME ZONE 'America/New_York') < '2024-11-03 01:30'
          ts + interval '1 month' < '2024-02-29 12:00'
          ts::timestamp + interval '1 month' < '2024-02-29 12:00'
          ts + interval '1 day' < '2024-03-10T07:20:00Z'
          ts - interval '1 day' > '2024-11-03T05:20:00Z'
          ts::time < '01:30'
          floor(extract(epoch from ts) / 7200) * 7200
          extract(epoch from ts)::bigint % 86400 < 50000
          floor(date_part('epoch', ts) / -5400)
          extract(hour from ts) < 2
          extract(dow from ts) IN (0, 6)
          extract(week from ts) > 0 AND extract(day from ts) < 31
          extract(timezone from ts)
          ((extract(epoch from ts) / 86400) * 0)::text
          extract(hour from ts) * 60 + extract(minute from ts) < 150
          extract(epoch from ts) - extract(epoch from date_trunc('day', ts)) < 9000
          date_trunc('day', ts, 'America/Sao_Paulo')
          date_trunc('hour', ts, 'Australia/Lord_Howe')
          time_bucket('2 hours', ts, 'America/New_York')
          time_bucket('1 day', ts, 'America/Sao_Paulo')
          time_bucket('1 month', ts)
          to_char(ts, 'Dy IW')
          to_char(ts, 'HH24 OF')
          CASE WHEN ts < '2024-03-10' THEN 1 WHEN extract(month from ts) = 3 THEN 2 END
          greatest(ts, '2024-03-10T07:00:00Z')
          coalesce(nullif(ts::date, '2024-03-10'), '2024-03-09')
          1 / (extract(hour from ts) - 2) > 0"""
              .split("\n"));

  private static RexNode expression(String sql) {
    return ((Project) Samples.PLANNER.plan("SELECT " + sql + " FROM t").root())
        .getProjects()
        .get(0);
  }

  private static long micros(String local) {
    return ColumnType.micros(TimeInput.parseInstant(local, NEW_YORK));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ts BETWEEN '2024-01-01T10:03:17.412Z' AND '2024-06-01T10:03:17Z' | 2024-03-01 | 2024-04-01 | 2024-07-01
          ts >= timestamp '2024-03-01' AND ts < date '2024-03-20' | 2024-03-01 | 2024-03-20 | 2024-03-21
          ts > now() - interval '7 days' | 2024-02-01 | 2024-03-01 | 2024-04-01
          ts >= to_timestamp('2024-03-11 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US') | 2024-03-10 | 2024-03-11 | 2024-03-12
          ts <> '2024-04-01 00:00' | 2024-03-01 | 2024-04-01 | 2024-04-02
          ts IS NOT NULL AND ts::date IN ('2024-04-01', '2024-02-01') | 2024-03-01 | 2024-04-01 | 2024-04-02
          floor(extract(epoch from ts) / 21600) * 21600 | 2024-01-01 01:00 | 2024-01-01 07:00 | 2024-01-01 08:00
          to_timestamp(floor(date_part('epoch', ts) / 300) * 300) | 2024-01-01 01:00 | 2024-01-01 01:05 | 2024-01-01 01:06
          time_bucket('21600.000s', ts) | 2024-01-01 01:00 | 2024-01-01 07:00 | 2024-01-01 08:00
          time_bucket('1 day', ts, 'America/New_York') | 2024-03-10 | 2024-03-11 | 2024-03-12
          date_bin('2 hours', ts, '2000-01-01') | 2024-01-01 02:00 | 2024-01-01 04:00 | 2024-01-01 05:00
          date_trunc('hour', ts) + interval '5 minutes' * floor(extract(minute from ts) / 5) | 2024-01-01 01:05 | 2024-01-01 01:10 | 2024-01-01 01:11
          date_trunc('month', ts) | 2024-03-01 | 2024-04-01 | 2024-04-02
          date_trunc('month', ts, 'America/New_York') | 2024-11-01 | 2024-12-01 | 2024-12-02
          floor(ts to year) | 2024-01-01 | 2025-01-01 | 2025-01-02
          cast(ts as date) | 2024-11-03 | 2024-11-04 | 2024-11-05
          ts::date::text | 2024-03-10 | 2024-03-11 | 2024-03-12
          cast(timezone('America/New_York', ts) as date) | 2024-03-10 | 2024-03-11 | 2024-03-12
          date_trunc('day', timezone('Asia/Tokyo', ts)) | 2024-01-01 10:00 | 2024-01-02 10:00 | 2024-01-02 11:00
          cast(extract(dow from ts) as integer) + 1 | 2024-03-10 | 2024-03-11 | 2024-03-12
          cast(date_trunc('week', ts + interval '1 day') as date) + interval '-1 day' | 2024-01-07 | 2024-01-14 | 2024-01-15
          extract(quarter from ts) | 2024-01-01 | 2024-04-01 | 2024-04-02
          extract(hour from ts) between 9 and 17 | 2024-01-01 09:00 | 2024-01-01 18:00 | 2024-01-01 19:00
          to_char(ts, 'YYYY-MM') | 2024-03-01 | 2024-04-01 | 2024-04-02
          date_trunc('month', ts::date) | 2024-02-01 | 2024-03-01 | 2024-03-02
          date_trunc('month', ts::date) | 2024-03-01 | 2024-04-01 | 2024-04-02
          ts::date >= timestamptz '2024-04-01' | 2024-03-01 | 2024-04-01 | 2024-04-02
          ts >= (SELECT timestamptz '2024-04-01') | 2024-03-01 | 2024-04-01 | 2024-04-02
          """)
  void provesWhatDashboardsSend(String sql, String from, String end, String tooFar) {
    TimeConstancy constancy = new TimeConstancy(expression(sql), Samples.interpreter(NEW_YORK));
    assertThat(constancy.isConstant(micros(from), micros(end) - 1)).isTrue();
    assertThat(constancy.isConstant(micros(from), micros(tooFar) - 1)).isFalse();
  }

  @Test
  void saysNoForAnExpressionThatFails() {
    for (String sql :
        List.of(
            "1 / (ts::date - ts::date)",
            "date_trunc('nope', ts)",
            "ts AT TIME ZONE 'nope'",
            "ts + interval '1 day' * (1 / 0)")) {
      assertThat(
              new TimeConstancy(expression(sql), Samples.interpreter(NEW_YORK)).isConstant(0, HOUR))
          .isFalse();
    }
  }

  @Test
  void neverCallsAVaryingExpressionConstant() {
    SplittableRandom random = new SplittableRandom(Long.getLong("seed", 1));
    RandomExpressions generator = new RandomExpressions(random.nextLong());
    List<String> expressions = new ArrayList<>(HAND_WRITTEN);
    while (expressions.size() < Integer.getInteger("expressions", 250)) {
      String sql =
          generator
              .next()
              .replaceAll("\\blt\\b", "(ts::timestamp)")
              .replaceAll("\\bd\\b", "(ts::date)")
              .replaceAll("\\b(i|id|b)\\b(?![%'])", "(extract(hour from ts)::int)")
              .replaceAll("\\b[nf]\\b", "(extract(epoch from ts) / 86400)")
              .replaceAll("\\bok\\b", "(ts < '2024-03-10 03:00')")
              .replaceAll("\\b[sk]\\b", "to_char(ts, 'Mon')");
      if (sql.contains("ts")) {
        expressions.add(sql);
      }
    }
    int proofs = 0;
    for (String sql : expressions) {
      RexNode expression = expression(sql);
      for (ZoneId zone : Samples.ZONES) {
        proofs += checkRanges(sql, expression, zone, random, HAND_WRITTEN.contains(sql) ? 300 : 20);
      }
    }
    assertThat(proofs).isGreaterThan(20_000);
  }

  private static int checkRanges(
      String sql, RexNode node, ZoneId zone, SplittableRandom random, int ranges) {
    Interpreter interpreter = Samples.interpreter(zone);
    TimeConstancy constancy = new TimeConstancy(node, interpreter);
    Expression expression = interpreter.compile(node);
    int proofs = 0;
    for (int i = 0; i < ranges; i++) {
      long unit = Samples.pick(random, HOUR / 6, HOUR / 2, HOUR, 6 * HOUR, 96 * HOUR);
      long moment = ColumnType.micros(Samples.MOMENTS.get(random.nextInt(Samples.MOMENTS.size())));
      long from =
          moment + unit * random.nextInt(-8, 4) + 24 * HOUR * Samples.pick(random, 0, 0, 0, -1, 1);
      long to = from + unit * random.nextInt(1, 9) - 1;
      if (constancy.isConstant(from, to)) {
        proofs++;
        Object first = at(expression, to);
        for (long time = from; time < to; time += unit / 6) {
          if (!Objects.equals(at(expression, time), first)) {
            throw new AssertionError(
                "%s in %s varies from %s to %s"
                    .formatted(sql, zone, ColumnType.instant(time), ColumnType.instant(to)));
          }
        }
      }
    }
    return proofs;
  }

  private static Object at(Expression expression, long micros) {
    return expression.evaluate(Collections.nCopies(11, ColumnType.instant(micros)).toArray());
  }
}
