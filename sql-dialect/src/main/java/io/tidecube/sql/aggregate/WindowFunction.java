package io.tidecube.sql.aggregate;

import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.Functions;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that exist only with OVER. */
public enum WindowFunction implements OverFunction {
  ROW_NUMBER(0, 0),
  RANK(0, 0),
  DENSE_RANK(0, 0),
  PERCENT_RANK(0, 0),
  CUME_DIST(0, 0),
  NTILE(1, 1),
  LAG(1, 3),
  LEAD(1, 3),
  FIRST_VALUE(1, 1),
  LAST_VALUE(1, 1),
  NTH_VALUE(2, 2);

  private final int fewest;
  private final int most;

  WindowFunction(int fewest, int most) {
    this.fewest = fewest;
    this.most = most;
  }

  public static @Nullable WindowFunction find(String name) {
    return Stream.of(values()).filter(f -> f.name().equalsIgnoreCase(name)).findAny().orElse(null);
  }

  /** Refuses arguments of the wrong number or types. */
  public SqlType resultType(List<SqlType> arguments) {
    int size = arguments.size();
    if (size < fewest
        || size > most
        || (size > countArgument() && !arguments.get(countArgument()).widensTo(SqlType.BIGINT))) {
      throw Functions.notFound(name().toLowerCase(Locale.ROOT), arguments);
    }
    return switch (this) {
      case ROW_NUMBER, RANK, DENSE_RANK -> SqlType.BIGINT;
      case PERCENT_RANK, CUME_DIST -> SqlType.DOUBLE;
      case NTILE -> SqlType.INTEGER;
      default ->
          Calls.commonType(name(), List.of(arguments.get(0), arguments.get(size == 3 ? 2 : 0)));
    };
  }

  /** The position of the argument that counts rows. Any others are of the result's type. */
  public int countArgument() {
    return this == NTILE ? 0 : 1;
  }
}
