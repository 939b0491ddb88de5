package io.tidecube.sql.plan;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.validate.SqlValidatorException;

/** Gives Calcite's failures PostgreSQL's words, a code, a position and the nearest name. */
final class PlanningErrors {
  private static final Pattern QUOTED = Pattern.compile("'(.*?)'(?= |;|$)");

  private PlanningErrors() {}

  static TidecubeException translate(
      Throwable failure, ParsedQuery parsed, String sql, List<SqlTable> tables) {
    int column = 0;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CalciteContextException context) {
        column = context.getPosColumn();
      } else if (cause instanceof StackOverflowError) {
        return ParsedQuery.tooDeep();
      } else if (cause instanceof TidecubeException known) {
        return parsed.error(column, known.code(), String.valueOf(known.getMessage()));
      } else if (cause instanceof SqlValidatorException) {
        TidecubeException known =
            reword(ColumnNames.visible(String.valueOf(cause.getMessage())), sql, tables);
        return parsed.error(column, known.code(), String.valueOf(known.getMessage()));
      }
    }
    return new TidecubeException(
        ErrorCode.NOT_SUPPORTED,
        "this form of query cannot be planned. Write it another way",
        failure);
  }

  private static TidecubeException reword(String message, String sql, List<SqlTable> tables) {
    Matcher quoted = QUOTED.matcher(message);
    String name = quoted.find() ? quoted.group(1) : "";
    if (message.startsWith("Column") && message.contains("not found")) {
      String lowerSql = sql.toLowerCase(Locale.ROOT);
      List<String> columns =
          tables.stream()
              .filter(table -> lowerSql.contains(table.name().toLowerCase(Locale.ROOT)))
              .flatMap(table -> table.columns().stream().map(SqlColumn::name))
              .filter(column -> !column.equalsIgnoreCase(name))
              .toList();
      return new TidecubeException(
          ErrorCode.UNKNOWN_COLUMN, "column \"" + name + "\" does not exist" + hint(name, columns));
    }
    if (message.startsWith("Object") && message.contains("not found")) {
      List<String> names = tables.stream().map(SqlTable::name).toList();
      return new TidecubeException(
          ErrorCode.UNKNOWN_TABLE, "table \"" + name + "\" does not exist" + hint(name, names));
    }
    if (message.startsWith("Table") && message.contains("not found")) {
      return new TidecubeException(
          ErrorCode.UNKNOWN_TABLE, "missing FROM-clause entry for table \"" + name + "\"");
    }
    if (message.startsWith("Column") && message.endsWith("is ambiguous")) {
      return new TidecubeException(
          ErrorCode.INVALID_QUERY, "column reference \"" + name + "\" is ambiguous");
    }
    if (message.endsWith("is not being grouped")) {
      return new TidecubeException(ErrorCode.GROUPING_ERROR, ungrouped(name));
    }
    if (message.endsWith("is not in the select clause")) {
      return new TidecubeException(
          ErrorCode.INVALID_QUERY,
          "for SELECT DISTINCT, ORDER BY expressions must appear in the select list");
    }
    return new TidecubeException(
        message.startsWith("Aggregate") ? ErrorCode.GROUPING_ERROR : ErrorCode.INVALID_QUERY,
        message);
  }

  static String ungrouped(String column) {
    return "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function"
        .formatted(column);
  }

  static String hint(String name, Collection<String> candidates) {
    String suggestion = Names.didYouMean(name, candidates);
    return suggestion.isEmpty() ? "" : "." + suggestion;
  }
}
