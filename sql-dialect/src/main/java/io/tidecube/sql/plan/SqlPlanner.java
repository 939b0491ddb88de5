package io.tidecube.sql.plan;

import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/** Plans queries over a fixed list of tables. Thread-safe. */
public final class SqlPlanner {
  private final List<SqlTable> tables;
  private final TableCatalog catalog;

  public SqlPlanner(List<? extends SqlTable> tables) {
    this.tables = List.copyOf(tables);
    this.catalog = new TableCatalog(this.tables);
  }

  /** Any fault in the query gets a TidecubeException that says where it is. */
  public Plan plan(String sql) {
    try {
      ParsedQuery parsed = new ParsedQuery(sql);
      try {
        return plan(parsed);
      } catch (TidecubeException failure) {
        throw failure;
      } catch (RuntimeException | AssertionError failure) {
        throw PlanningErrors.translate(failure, parsed, sql, tables);
      }
    } catch (StackOverflowError smallStack) {
      throw ParsedQuery.tooDeep();
    }
  }

  private Plan plan(ParsedQuery parsed) {
    Validator validator = new Validator(catalog);
    SqlNode query = validator.validate(new QueryRewriter(parsed).select(parsed.root()));
    Converter converter = new Converter(validator, catalog);
    RelNode root = converter.convert(query);
    List<SqlColumn> columns = new ArrayList<>();
    for (String name : validator.getValidatedNodeType(query).getFieldNames()) {
      RelDataType type = root.getRowType().getFieldList().get(columns.size()).getType();
      columns.add(new SqlColumn(ColumnNames.visible(name), SqlType.of(type)));
    }
    return new Plan(
        root,
        List.copyOf(columns),
        converter.tables(),
        converter.parameterTypes(),
        parsed.explain());
  }
}
