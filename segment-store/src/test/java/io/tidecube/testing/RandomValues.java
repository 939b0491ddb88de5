package io.tidecube.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.column.ColumnType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Seeded values of every column type, with the extremes of each. */
public final class RandomValues {
  public static final List<ColumnType> TYPES =
      List.of(
          ColumnType.VARCHAR,
          ColumnType.BOOLEAN,
          ColumnType.INTEGER,
          ColumnType.BIGINT,
          ColumnType.DOUBLE,
          ColumnType.decimal(12, 2),
          ColumnType.decimal(38, 6),
          ColumnType.DATE,
          ColumnType.TIMESTAMP);

  private static final List<String> TEXTS =
      List.of(
          "",
          "a",
          "B",
          "null",
          "żółw",
          "\uD83D\uDC22",
          "\uFFEE",
          "it's",
          "a long shared prefix 1",
          "a long shared prefix 2");

  private RandomValues() {}

  /** One of {@code distinct} values, or with the given chance, null. */
  public static Object next(Random random, ColumnType type, int distinct, double nullChance) {
    return random.nextDouble() < nullChance ? null : nth(type, random.nextInt(distinct));
  }

  public static Object nth(ColumnType type, int n) {
    long signed = n % 3 == 0 ? -n : n;
    return switch (type.kind()) {
      case VARCHAR -> n < TEXTS.size() ? TEXTS.get(n) : "v" + n;
      case BOOLEAN -> n % 2 == 0;
      case INTEGER -> n == 7 ? Integer.MAX_VALUE : n == 8 ? Integer.MIN_VALUE : signed;
      case BIGINT -> n == 7 ? Long.MAX_VALUE : n == 8 ? Long.MIN_VALUE : signed * 1_000_003;
      // Quarters add up without rounding, in any order.
      case DOUBLE -> signed / 4.0;
      case DECIMAL ->
          new BigDecimal(
              n == 7
                  ? BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE)
                  : BigInteger.valueOf(signed * 37),
              type.scale());
      case DATE -> LocalDate.ofEpochDay(signed * 11);
      case TIMESTAMP -> ColumnType.instant(signed * 86_400_123_456L);
      case BINARY -> Integer.toString(n).repeat(n % 400).getBytes(UTF_8);
    };
  }

  /** SQL's order of two boxed values of one type, NULL last. */
  @SuppressWarnings("unchecked") // Values of one type have one Comparable class.
  public static int compare(Object a, Object b) {
    if (a == null || b == null) {
      return Boolean.compare(a == null, b == null);
    }
    return a instanceof String text
        ? Arrays.compare(text.codePoints().toArray(), ((String) b).codePoints().toArray())
        : ((Comparable<Object>) a).compareTo(b);
  }
}
