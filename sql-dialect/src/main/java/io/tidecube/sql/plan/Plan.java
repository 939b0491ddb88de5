package io.tidecube.sql.plan;

import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.system.SystemCatalog;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/**
 * A query ready to run. It is immutable and independent of the session, so it can be cached and
 * shared between threads.
 *
 * <p>The root is as the query was written: no projection is merged, no filter moved, and no
 * expression simplified. Subqueries stay inside expressions, and list the outer values that they
 * use as their operands. A WITH query that is used twice is the same node in both places.
 *
 * @param root has exactly the result's columns, under names of Calcite's choosing
 * @param parameterTypes the types of {@code $1}, {@code $2} and so on
 * @param explain whether the query was preceded by EXPLAIN
 * @param catalog lists all that the query could have named
 */
public record Plan(
    RelNode root,
    List<SqlColumn> columns,
    Set<SqlTable> tables,
    List<SqlType> parameterTypes,
    boolean explain,
    SystemCatalog catalog) {}
