package io.tidecube.sql;

import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.plan.SqlPlanner;
import io.tidecube.sql.run.Interpreter;
import io.tidecube.sql.system.Client;
import io.tidecube.sql.system.Environment;
import io.tidecube.sql.system.SystemCatalog;
import io.tidecube.sql.value.TextOutput;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Small tables full of edge cases, and the means to query them. */
final class Samples {
  static final List<ZoneId> ZONES =
      Stream.of(
              "UTC", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "America/Sao_Paulo")
          .map(ZoneId::of)
          .toList();

  /** Clock changes in those zones, and the ends of months and years. */
  static final List<Instant> MOMENTS =
      Stream.of(
              "2024-03-10T07:00:00Z",
              "2024-11-03T06:00:00Z",
              "2024-04-06T15:00:00Z",
              "2024-10-05T15:30:00Z",
              "2018-11-04T03:00:00Z",
              "2018-02-18T02:00:00Z",
              "2024-01-31T00:00:00Z",
              "2021-01-01T00:00:00Z",
              "2024-02-29T12:00:00Z",
              "1970-01-01T00:00:00Z")
          .map(Instant::parse)
          .toList();

  static final List<MemoryTable> TABLES =
      List.of(
          events(),
          MemoryTable.of(
              "kinds",
              "k text, label text, weight bigint",
              List.of(
                  new Object[] {"a", "first", 1L},
                  new Object[] {"b", "second", 2L},
                  new Object[] {"b", "again", null},
                  new Object[] {"z", "unused", 3L},
                  new Object[] {null, "none", 5L})),
          MemoryTable.of(
              "words",
              "user text, time int, date int, value int, count int, year int, month int, action int, position int, language int, system int, method int, rows int, first int, filter int, interval int, partition int, range int",
              List.<Object[]>of(
                  Stream.concat(Stream.of("ann"), LongStream.range(1, 18).boxed()).toArray())),
          MemoryTable.of("nothing", "k text, v int", List.of()));

  static final SqlPlanner PLANNER = new SqlPlanner(TABLES);

  private Samples() {}

  private static MemoryTable events() {
    SplittableRandom random = new SplittableRandom(7);
    List<Object[]> rows = new ArrayList<>();
    for (long id = 1; id <= 60; id++) {
      Instant time =
          MOMENTS
              .get((int) id % MOMENTS.size())
              .plusSeconds(
                  1800L * random.nextInt(-3, 4) + 86_400L * random.nextInt(-1, 2) * (id / 30))
              .plusNanos(id % 7 == 0 ? random.nextLong(60_000_000) * 1000 : 0);
      Object[] row = {
        id,
        pick(random, "a", "b", "c", "B"),
        pick(
            random,
            "",
            " pad ",
            "Hello World",
            "a,b,,c",
            "50%_off",
            "\uFF5E",
            "\uD83D\uDE00x",
            "12",
            "it's",
            "abcabc"),
        (long) random.nextInt(-9, 10),
        pick(random, 0L, -7L, 100L, 3_000_000_000L, 123_456_789_012L, 42L),
        BigDecimal.valueOf(random.nextInt(-20_000, 2_000_000) / (id % 3 == 0 ? 1000 : 1), 2),
        pick(random, 0.0, 2.5, -1.5, 0.125, 1e6, 3.5, 100.75),
        random.nextBoolean(),
        time,
        LocalDateTime.ofInstant(time, ZoneOffset.ofHours(-5)),
        LocalDate.ofInstant(time, ZoneOffset.UTC)
      };
      row[random.nextInt(1, row.length)] = null;
      rows.add(row);
    }
    return MemoryTable.of(
        "t",
        "id int, k text, s text, i int, b bigint, n numeric, f float8, ok bool, ts timestamptz, lt timestamp, d date",
        rows);
  }

  @SafeVarargs
  static <T> T pick(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  static Interpreter interpreter(ZoneId zone) {
    return new Interpreter(
        new Session(
            zone,
            Instant.parse("2024-03-10T12:34:56Z"),
            List.of(),
            new Environment(new SystemCatalog(TABLES), Client.of("postgres"))),
        MemoryTable::scan,
        () -> {});
  }

  static Answer query(String sql, ZoneId zone) {
    Plan plan = PLANNER.plan(sql);
    return Answer.of(plan.columns(), interpreter(zone).run(plan.root()));
  }

  /** The first row of a query in UTC, as text. */
  static String firstRow(String sql) {
    return query(sql, ZoneOffset.UTC).rows().get(0).stream()
        .map(value -> value == null ? "NULL" : TextOutput.of(value, ZoneOffset.UTC))
        .collect(Collectors.joining("|"));
  }
}
