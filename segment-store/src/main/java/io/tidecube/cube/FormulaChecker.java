package io.tidecube.cube;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import java.util.List;

/**
 * Checks the SQL in a cube file. The SQL dialect provides it, as a {@link ServiceLoader} service.
 */
public interface FormulaChecker {

  /**
   * Gives the fields that an expression reads.
   *
   * @throws TidecubeException unless it gives a value of the type from one event alone
   */
  List<Field> inputsOf(String sql, List<Field> fields, ColumnType result);
}
