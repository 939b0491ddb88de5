package io.tidecube.sql.formula;

import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.cube.FormulaChecker;
import java.time.ZoneOffset;
import java.util.List;

/** Checks a cube file's expressions by compiling them as ingestion will. */
public final class DialectChecker implements FormulaChecker {
  @Override
  public List<Field> inputsOf(String sql, List<Field> fields, ColumnType result) {
    return new EventFormula(sql, fields, result, ZoneOffset.UTC).inputs();
  }
}
