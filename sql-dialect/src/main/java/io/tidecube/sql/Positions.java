package io.tidecube.sql;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.function.Supplier;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Ties a failure to its place in the statement, in the way that Calcite's own failures are. */
public final class Positions {
  private Positions() {}

  public static <T> T at(SqlParserPos position, Supplier<T> step) {
    try {
      return step.get();
    } catch (TidecubeException failure) {
      throw located(position, failure);
    }
  }

  public static RuntimeException error(SqlNode node, ErrorCode code, String message) {
    return located(node.getParserPosition(), new TidecubeException(code, message));
  }

  private static RuntimeException located(SqlParserPos position, TidecubeException failure) {
    int line = position.getLineNum();
    int column = position.getColumnNum();
    return new CalciteContextException("", failure, line, column, line, column);
  }
}
