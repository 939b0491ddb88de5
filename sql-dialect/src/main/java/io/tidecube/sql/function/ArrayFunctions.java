package io.tidecube.sql.function;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.ScalarFunction.Trait;
import io.tidecube.sql.value.Interval;
import io.tidecube.sql.value.Numerics;
import io.tidecube.sql.value.Times;
import io.tidecube.sql.value.ValueErrors;
import io.tidecube.sql.value.ValueOrder;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays, and functions that make rows. */
public final class ArrayFunctions {
  private static final int MAX_ELEMENTS = 5_000_000;

  private ArrayFunctions() {}

  static void defineIn(Functions all) {
    for (SqlType type : SqlType.values()) {
      if (type.isArray()) {
        arraysOf(type.element(), all);
      }
    }
    all.define("string_to_array(text,text) text[]", ArrayFunctions::fromText, Trait.SEES_NULLS);
    for (String type : List.of("int", "bigint")) {
      series(
          all,
          type + "," + type + "," + type + "?) " + type,
          (a, at) -> {
            long step = a.size() > 2 ? a.whole(2) : 1;
            long next = (Long) at + step;
            return next < (Long) at == step < 0 ? next : null;
          });
    }
    series(
        all,
        "numeric,numeric,numeric?) numeric",
        (a, at) -> ((BigDecimal) at).add(a.size() > 2 ? a.numeric(2) : BigDecimal.ONE));
    series(
        all,
        "timestamp,timestamp,interval) timestamp",
        (a, at) -> Times.plus((LocalDateTime) at, a.interval(2)));
    series(
        all,
        "timestamptz,timestamptz,interval) timestamptz",
        (a, at) -> Times.plus((Instant) at, a.interval(2), a.zone()));
  }

  private static void arraysOf(SqlType element, Functions all) {
    SqlType array = element.array();
    String pair = "(" + array + "," + array + ") ";
    all.define("unnest(" + array + ") " + element, a -> a.get(0), Trait.RETURNS_SET);
    all.define(
        "generate_subscripts(" + array + ",int) int",
        a -> LongStream.rangeClosed(1, a.whole(1) == 1 ? a.array(0).size() : 0).boxed().toList(),
        Trait.RETURNS_SET);
    all.define(
        "array_remove(" + array + "," + element + ") " + array,
        a ->
            a.values().get(0) == null
                ? null
                : a.array(0).stream()
                    .filter(x -> ValueOrder.compare(x, a.values().get(1)) != 0)
                    .toList(),
        Trait.SEES_NULLS);
    all.define("cardinality(" + array + ") int", a -> (long) a.array(0).size());
    all.define("array_length array_upper(" + array + ",int) int", a -> bound(a, a.array(0).size()));
    all.define("array_lower(" + array + ",int) int", a -> bound(a, 1));
    all.define(
        "$subscript(" + array + ",bigint) " + element,
        a ->
            a.whole(1) < 1 || a.whole(1) > a.array(0).size()
                ? null
                : a.array(0).get((int) a.whole(1) - 1));
    all.define(
        "array_to_string(" + array + ",text,text?) text", ArrayFunctions::toText, Trait.SEES_NULLS);
    all.define(
        "array_position(" + array + "," + element + ") int",
        a -> {
          long at =
              a.values().get(0) == null
                  ? -1
                  : keys(a, 0).indexOf(ValueOrder.key(a.values().get(1)));
          return at < 0 ? null : at + 1;
        },
        Trait.SEES_NULLS);
    all.define(
        "|| array_cat" + pair + array,
        a -> concat((List<?>) a.values().get(0), (List<?>) a.values().get(1)),
        Trait.SEES_NULLS);
    all.define(
        "|| array_append(" + array + "," + element + ") " + array,
        a -> concat((List<?>) a.values().get(0), a.values().subList(1, 2)),
        Trait.SEES_NULLS);
    all.define("@>" + pair + "bool", a -> keys(a, 1).stream().allMatch(isIn(a, 0)));
    all.define("<@" + pair + "bool", a -> keys(a, 0).stream().allMatch(isIn(a, 1)));
    all.define("&&" + pair + "bool", a -> keys(a, 0).stream().anyMatch(isIn(a, 1)));
  }

  /** Refuses to build an array or a series of more than five million elements. */
  public static void checkSize(long elements) {
    if (elements > MAX_ELEMENTS) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "an array or a series cannot have more than " + MAX_ELEMENTS + " elements");
    }
  }

  private static @Nullable Long bound(Arguments a, long bound) {
    return a.array(0).isEmpty() || a.whole(1) != 1 ? null : bound;
  }

  private static List<@Nullable Object> keys(Arguments a, int index) {
    return ValueOrder.rowKey(a.array(index).toArray());
  }

  private static Predicate<@Nullable Object> isIn(Arguments a, int index) {
    Set<@Nullable Object> keys = new HashSet<>(keys(a, index));
    return key -> key != null && keys.contains(key);
  }

  private static @Nullable List<?> concat(@Nullable List<?> first, @Nullable List<?> second) {
    if (first == null || second == null) {
      return first == null ? second : first;
    }
    checkSize((long) first.size() + second.size());
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static @Nullable String toText(Arguments a) {
    if (a.values().get(0) == null || a.values().get(1) == null) {
      return null;
    }
    Object forNull = a.size() > 2 ? a.values().get(2) : null;
    return TextFunctions.join(
        a.array(0).stream().map(x -> x == null ? forNull : x).toList(), a.text(1), a.zone());
  }

  private static @Nullable List<String> fromText(Arguments a) {
    if (a.values().get(0) == null) {
      return null;
    }
    if (a.values().get(1) == null || a.text(0).isEmpty()) {
      return a.text(0).codePoints().mapToObj(Character::toString).toList();
    }
    return TextFunctions.split(a, a.text(0), a.text(1));
  }

  /** The value after one in a series, or null if the type has none. */
  private interface Step {
    @Nullable Object after(Arguments arguments, Object value);
  }

  private static void series(Functions all, String signature, Step step) {
    all.define(
        "generate_series(" + signature,
        a -> {
          Object by = a.size() > 2 ? a.get(2) : 1L;
          int direction =
              by instanceof Interval interval
                  ? Integer.signum(interval.compareTo(Interval.ZERO))
                  : Numerics.of(by).signum();
          if (direction == 0) {
            throw ValueErrors.invalid("step size cannot equal zero");
          }
          List<Object> values = new ArrayList<>();
          for (Object at = a.get(0);
              at != null && Integer.signum(ValueOrder.compare(at, a.get(1))) != direction;
              at = step.after(a, at)) {
            values.add(at);
            checkSize(values.size());
            a.step(values.size());
          }
          return values;
        },
        Trait.RETURNS_SET);
  }
}
