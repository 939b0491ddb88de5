package io.tidecube.sql.plan;

import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.ParsedQuery;
import io.tidecube.sql.system.SystemCatalog;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/**
 * Plans queries over a fixed list of tables, and the system catalog that lists them. Thread-safe.
 */
public final class SqlPlanner {
  private final List<SqlTable> tables;
  private final SystemCatalog system;
  private final TableCatalog catalog;

  public SqlPlanner(List<? extends SqlTable> tables) {
    this.tables = List.copyOf(tables);
    this.system = new SystemCatalog(this.tables);
    this.catalog = new TableCatalog(system.tables());
  }

  public Plan plan(String sql) {
    return plan(sql, List.of());
  }

  /**
   * Any fault in the query gets a TidecubeException that says where it is.
   *
   * @param declared the types of the first parameters; one that is UNKNOWN takes the type that its
   *     place needs
   */
  public Plan plan(String sql, List<SqlType> declared) {
    try {
      ParsedQuery parsed = new ParsedQuery(sql);
      try {
        return plan(parsed, declared);
      } catch (TidecubeException failure) {
        throw failure;
      } catch (RuntimeException | AssertionError failure) {
        throw PlanningErrors.translate(failure, parsed, sql, tables);
      }
    } catch (StackOverflowError smallStack) {
      throw ParsedQuery.tooDeep();
    }
  }

  private Plan plan(ParsedQuery parsed, List<SqlType> declared) {
    Validator validator = new Validator(catalog, parsed);
    SqlNode query = validator.validate(new QueryRewriter(parsed, declared).select(parsed.root()));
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
        parsed.explain(),
        system);
  }
}
