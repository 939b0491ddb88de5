package io.tidecube.sql.plan;

import com.google.common.collect.ImmutableList;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.function.SpecialForm;
import io.tidecube.sql.function.SpecialForm.Form;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.hint.RelHint;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.JoinScope;
import org.apache.calcite.sql.validate.ListScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql.validate.SqlWithItemTableRef;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's converter with every simplification off, and with subqueries that list their inputs.
 */
final class Converter extends SqlToRelConverter {
  private static final int MAX_QUERIES = 5000;
  private static final Config CONFIG =
      config()
          .withExpand(false)
          .withTrimUnusedFields(false)
          .withRemoveSortInSubQuery(false)
          .withRelBuilderConfigTransform(
              builder -> builder.withSimplify(false).withSimplifyValues(false).withBloat(-1));

  /** A subquery being converted: where it stands, and the values that it takes from there. */
  private record Subquery(Blackboard outer, List<RexNode> inputs) {}

  /** A converted query, and how many queries it would be if none were shared. */
  private record Shared(RelRoot root, int queries) {}

  private final Validator names;
  private final Deque<Subquery> subqueries = new ArrayDeque<>();
  private final IdentityHashMap<SqlNode, Shared> shared = new IdentityHashMap<>();
  private final Set<Blackboard> grouped = new HashSet<>();
  private final List<SqlNode> recursiveUnions = new ArrayList<>();
  private final Set<SqlTable> tables = new LinkedHashSet<>();
  private final List<SqlType> parameterTypes = new ArrayList<>();
  private int queries;
  private int outerReferences;

  Converter(Validator validator, TableCatalog catalog) {
    super(
        (rowType, sql, schemaPath, viewPath) -> {
          throw new IllegalStateException("There are no views");
        },
        validator,
        catalog,
        RelOptCluster.create(new HepPlanner(HepProgram.builder().build()), Calls.REX),
        StandardConvertletTable.INSTANCE,
        CONFIG);
    this.names = validator;
  }

  RelNode convert(SqlNode query) {
    return convertQueryRecursive(query, false, null).rel;
  }

  Set<SqlTable> tables() {
    return Collections.unmodifiableSet(tables);
  }

  List<SqlType> parameterTypes() {
    return parameterTypes.stream().map(SqlType::orText).toList();
  }

  @Override
  public RelNode toRel(RelOptTable table, List<RelHint> hints) {
    tables.add(table.unwrapOrThrow(SqlTable.class));
    return LogicalTableScan.create(cluster, table, List.of());
  }

  /** A WITH query is converted once, unless it depends on where it is used. */
  @Override
  protected RelRoot convertQueryRecursive(SqlNode query, boolean top, @Nullable RelDataType type) {
    Shared earlier = shared.get(query);
    int queriesBefore = queries;
    queries += earlier == null ? 1 : earlier.queries;
    if (queries > MAX_QUERIES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "a query cannot have more than %s subqueries, counting each use of a WITH query"
              .formatted(MAX_QUERIES));
    }
    if (earlier != null) {
      RelNode rel = earlier.root.rel;
      return earlier.root.withRel(project(rel, Calls.REX.identityProjects(rel.getRowType())));
    }
    int referencesBefore = outerReferences;
    RelRoot root = super.convertQueryRecursive(query, top, type);
    if (outerReferences == referencesBefore) {
      shared.put(query, new Shared(root, queries - queriesBefore));
    }
    return root;
  }

  private static RelNode project(RelNode input, List<? extends RexNode> columns) {
    return LogicalProject.create(
        input, List.of(), columns, input.getRowType().getFieldNames(), Set.of());
  }

  @Override
  protected void convertFrom(
      Blackboard bb, @Nullable SqlNode from, @Nullable List<String> columns) {
    if (from instanceof SqlWithItemTableRef reference) {
      SqlWithItem item = reference.getWithItem();
      recursiveUnions.add(item.query);
      outerReferences++;
      RelDataType seed = names.getValidatedNodeType(((SqlCall) item.query).operand(0));
      RelDataType rowType =
          typeFactory.createStructType(
              seed.getFieldList().stream()
                  .map(field -> SqlType.of(field.getType()).relType())
                  .toList(),
              seed.getFieldNames());
      bb.setRoot(new WorkTable(cluster, rowType, recursiveUnions.indexOf(item.query)), true);
    } else if (from != null && from.getKind() == SqlKind.VALUES) {
      bb.setRoot(values(bb, (SqlCall) from), true);
    } else {
      super.convertFrom(bb, from, columns);
    }
  }

  private RelNode values(Blackboard bb, SqlCall values) {
    RelDataType rowType = names.getValidatedNodeType(values);
    Blackboard rowScope = createBlackboard(bb.scope, null, false);
    List<RelNode> rows = new ArrayList<>();
    for (SqlNode row : values.getOperandList()) {
      List<RexNode> columns = new ArrayList<>();
      for (SqlNode value : ((SqlCall) row).getOperandList()) {
        columns.add(rowScope.convertExpression(value));
      }
      rows.add(
          LogicalProject.create(
              LogicalValues.createOneRow(cluster),
              List.of(),
              cast(columns, rowType),
              rowType.getFieldNames(),
              Set.of()));
    }
    return rows.size() == 1 ? rows.get(0) : LogicalUnion.create(rows, true);
  }

  private static List<RexNode> cast(List<? extends RexNode> columns, RelDataType rowType) {
    return rowType.getFieldList().stream()
        .map(field -> Calls.cast(columns.get(field.getIndex()), SqlType.of(field.getType())))
        .toList();
  }

  /** Each input is cast to the result's types. */
  @Override
  protected RelNode convertSetOp(SqlCall call) {
    RelDataType rowType = names.getValidatedNodeType(call);
    List<RelNode> inputs = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      RelNode input = convert(operand);
      List<RexNode> columns = cast(Calls.REX.identityProjects(input.getRowType()), rowType);
      inputs.add(RexUtil.isIdentity(columns, input.getRowType()) ? input : project(input, columns));
    }
    boolean all = ((SqlSetOperator) call.getOperator()).isAll();
    int recursive = recursiveUnions.indexOf(call);
    if (recursive >= 0) {
      checkRecursiveTypes(call, rowType);
      return new RecursiveUnion(inputs.get(0), inputs.get(1), recursive, all);
    }
    return switch (call.getKind()) {
      case UNION -> LogicalUnion.create(inputs, all);
      case INTERSECT -> LogicalIntersect.create(inputs, all);
      default -> LogicalMinus.create(inputs, all);
    };
  }

  private void checkRecursiveTypes(SqlCall union, RelDataType rowType) {
    for (RelDataTypeField seed : names.getValidatedNodeType(union.operand(0)).getFieldList()) {
      SqlType overall = SqlType.of(rowType.getFieldList().get(seed.getIndex()).getType());
      if (SqlType.of(seed.getType()) != overall) {
        throw Positions.error(
            union,
            ErrorCode.INVALID_QUERY,
            "cast column %s of the recursive query's first term to %s"
                .formatted(seed.getIndex() + 1, overall));
      }
    }
  }

  @Override
  protected RelNode createAggregate(
      Blackboard bb,
      ImmutableBitSet keys,
      ImmutableList<ImmutableBitSet> sets,
      List<AggregateCall> calls) {
    grouped.add(bb);
    if (!subqueries.isEmpty() && bb.root() instanceof Project input) {
      calls.forEach(call -> checkOwnArguments(call, input));
    }
    // An Aggregate cannot repeat a grouping set, so repeats go to further ones.
    List<RelNode> layers = new ArrayList<>();
    List<ImmutableBitSet> left = new ArrayList<>(sets);
    do {
      List<ImmutableBitSet> layer = ImmutableBitSet.ORDERING.sortedCopy(new HashSet<>(left));
      layer.forEach(left::remove);
      layers.add(LogicalAggregate.create(bb.root(), List.of(), keys, layer, calls));
    } while (!left.isEmpty());
    return layers.size() == 1 ? layers.get(0) : LogicalUnion.create(layers, true);
  }

  /** PostgreSQL would aggregate outer columns over the outer query's rows. */
  private static void checkOwnArguments(AggregateCall call, Project input) {
    List<RexNode> arguments = call.getArgList().stream().map(input.getProjects()::get).toList();
    if (!call.hasFilter()
        && RelOptUtil.InputFinder.bits(arguments, null).isEmpty()
        && arguments.stream().anyMatch(Converter::usesOuterValue)) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "a subquery cannot aggregate only outer columns. Move the aggregate to the outer query");
    }
  }

  private static boolean usesOuterValue(RexNode node) {
    return SpecialForm.is(node, Form.OUTER)
        || (node instanceof RexCall call
            && call.getOperands().stream().anyMatch(Converter::usesOuterValue));
  }

  @Override
  protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard bb) {
    if (node instanceof SqlIdentifier id) {
      return column(id, bb);
    }
    if (!(node instanceof SqlCall call)) {
      return null;
    }
    if (call.getOperator() instanceof OuterColumn outer) {
      return bb.convertExpression(outer.column());
    }
    if (call.getOperator() instanceof DialectOperator operator) {
      RexNode built = operator.build(call, operands(call, bb));
      noteParameters(built, 2);
      return built;
    }
    // The validator writes COALESCE and CAST for the columns that USING merges.
    return switch (call.getKind()) {
      case EXISTS -> subquery(call.operand(0), bb);
      case COALESCE -> Calls.function("coalesce", operands(call, bb));
      case CAST ->
          Calls.cast(
              bb.convertExpression(call.operand(0)), SqlType.of(names.deriveType(bb.scope, call)));
      default -> null;
    };
  }

  private static List<RexNode> operands(SqlCall call, Blackboard bb) {
    List<RexNode> operands = new ArrayList<>();
    for (SqlNode operand : call.getOperandList()) {
      operands.add(bb.convertExpression(operand));
    }
    return operands;
  }

  /** A parameter gets its type from the call just above it, or from the IN above that. */
  private void noteParameters(RexNode node, int levels) {
    if (node instanceof RexDynamicParam parameter) {
      while (parameterTypes.size() <= parameter.getIndex()) {
        parameterTypes.add(SqlType.UNKNOWN);
      }
      if (parameterTypes.get(parameter.getIndex()) == SqlType.UNKNOWN) {
        parameterTypes.set(parameter.getIndex(), Calls.typeOf(parameter));
      }
    } else if (levels > 0 && !parameterTypes.isEmpty() && node instanceof RexCall call) {
      call.getOperands().forEach(operand -> noteParameters(operand, levels - 1));
    }
  }

  private RexNode subquery(SqlNode query, Blackboard bb) {
    Subquery subquery = new Subquery(bb, new ArrayList<>());
    subqueries.push(subquery);
    RelNode rel = convert(query);
    subqueries.pop();
    return RexSubQuery.array(rel).clone(rel.getRowType(), subquery.inputs);
  }

  /** Converts a column of an enclosing query there, and leaves any other column to Calcite. */
  private @Nullable RexNode column(SqlIdentifier id, Blackboard bb) {
    SqlQualified column = bb.scope.fullyQualify(id);
    Subquery subquery = subqueries.peek();
    if (subquery == null || !isVisible(column, subquery.outer.scope)) {
      if (!isOwn(column, bb.scope)) {
        outerReferences++;
      } else if (grouped.contains(bb)) {
        throw Positions.error(
            id, ErrorCode.GROUPING_ERROR, PlanningErrors.ungrouped(id.toString()));
      }
      return null;
    }
    outerReferences++;
    subqueries.pop();
    RexNode value = subquery.outer.convertExpression(column.identifier);
    subqueries.push(subquery);
    if (!subquery.inputs.contains(value)) {
      subquery.inputs.add(value);
    }
    RexNode position = Calls.integer(subquery.inputs.indexOf(value));
    return Calls.special(Calls.typeOf(value), Form.OUTER, List.of(position));
  }

  private static boolean isOwn(SqlQualified column, SqlValidatorScope scope) {
    ListScope tables =
        scope instanceof JoinScope join ? join : SqlValidatorUtil.getEnclosingSelectScope(scope);
    return tables != null && tables.getChildren().contains(column.namespace);
  }

  private boolean isVisible(SqlQualified column, SqlValidatorScope scope) {
    SqlValidatorScope.ResolvedImpl found = new SqlValidatorScope.ResolvedImpl();
    scope.resolve(column.prefix(), catalogReader.nameMatcher(), false, found);
    return found.count() == 1 && found.only().namespace.equals(column.namespace);
  }
}
