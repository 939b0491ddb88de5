package io.tidecube.sql.value;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.jspecify.annotations.Nullable;

/** The order and equality of boxed values of one type. */
public final class ValueOrder {
  private ValueOrder() {}

  /** Text sorts by code point, NaN above every other number, and NULL above everything. */
  @SuppressWarnings("unchecked") // Values of one SQL type have one Comparable class.
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left == null, right == null);
    }
    if (left instanceof String text) {
      return compareText(text, (String) right);
    }
    if (left instanceof Double number) {
      return Double.compare(number + 0.0, (Double) right + 0.0);
    }
    if (left instanceof Float number) {
      return Float.compare(number + 0f, (Float) right + 0f);
    }
    if (left instanceof List<?> list) {
      return Arrays.compare(list.toArray(), ((List<?>) right).toArray(), ValueOrder::compare);
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  private static int compareText(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }

  /** The order of rows under an ORDER BY. */
  public static Comparator<Object[]> rows(List<RelFieldCollation> keys) {
    RelFieldCollation[] fields = keys.toArray(RelFieldCollation[]::new);
    return (left, right) -> {
      for (RelFieldCollation field : fields) {
        Object a = left[field.getFieldIndex()];
        Object b = right[field.getFieldIndex()];
        int order = compare(a, b);
        if (order != 0) {
          boolean reversed =
              (a == null || b == null)
                  ? field.nullDirection == RelFieldCollation.NullDirection.FIRST
                  : field.direction.isDescending();
          return reversed ? -order : order;
        }
      }
      return 0;
    };
  }

  /** A hashable stand-in that is equal for values that compare equal, such as 1.0 and 1.00. */
  public static @Nullable Object key(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return number.stripTrailingZeros();
    }
    if (value instanceof Double number) {
      return number + 0.0;
    }
    if (value instanceof Float number) {
      return number + 0f;
    }
    if (value instanceof Interval interval) {
      return interval.span();
    }
    return value instanceof List<?> list ? rowKey(list.toArray()) : value;
  }

  /** The {@link #key} of several values together. */
  public static List<@Nullable Object> rowKey(@Nullable Object[] values) {
    @Nullable Object[] keys = new Object[values.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = key(values[i]);
    }
    return Arrays.asList(keys);
  }

  /** The same order, for one thread's sort, which the check can stop by throwing. */
  public static <T> Comparator<T> checked(Comparator<T> order, Runnable checkCancelled) {
    int[] comparisons = {0};
    return (first, second) -> {
      if ((++comparisons[0] & 0x3FF) == 0) {
        checkCancelled.run();
      }
      return order.compare(first, second);
    };
  }
}
