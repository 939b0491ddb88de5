package io.tidecube.sql.plan;

import static java.util.Objects.requireNonNull;

import io.tidecube.sql.TypeFactory;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformance;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Calcite's validator with PostgreSQL's rules for names, and with no coercion of its own. */
final class Validator extends SqlValidatorImpl {
  /** Aliases are resolved here and by the rewriter, because Calcite lets them hide columns. */
  private static final SqlConformance CONFORMANCE =
      new SqlDelegatingConformance(SqlConformanceEnum.LENIENT) {
        @Override
        public boolean isGroupByAlias() {
          return false;
        }

        @Override
        public boolean isHavingAlias() {
          return false;
        }

        @Override
        public boolean isSortByAlias() {
          return false;
        }

        @Override
        public SelectAliasLookup isSelectAlias() {
          return SelectAliasLookup.UNSUPPORTED;
        }
      };

  private static final Config CONFIG =
      Config.DEFAULT
          .withConformance(CONFORMANCE)
          .withIdentifierExpansion(true)
          .withTypeCoercionEnabled(false)
          .withCallRewrite(false)
          .withDefaultNullCollation(NullCollation.HIGH);

  private final UsingColumns using = new UsingColumns(this);

  private final ParsedQuery parsed;
  private final boolean saysUser;

  Validator(TableCatalog catalog, ParsedQuery parsed) {
    super(SqlStdOperatorTable.instance(), catalog, TypeFactory.INSTANCE, CONFIG);
    this.parsed = parsed;
    this.saysUser = parsed.wrote("user");
  }

  static boolean isGroupingConstruct(SqlNode node) {
    return switch (node.getKind()) {
      case ROLLUP, CUBE, GROUPING_SETS, GROUP_BY_DISTINCT, ROW -> true;
      default -> false;
    };
  }

  /** A bare name is a column. See {@link #userOrColumn} for the exception. */
  @Override
  public @Nullable SqlCall makeNullaryCall(SqlIdentifier id) {
    return null;
  }

  /** Each {@link DialectOperator} types its own untyped operands. */
  @Override
  protected void inferUnknownTypes(
      RelDataType inferredType, SqlValidatorScope scope, SqlNode node) {}

  @Override
  protected void addToSelectList(
      List<SqlNode> list,
      Set<String> aliases,
      List<Map.Entry<String, RelDataType>> fields,
      SqlNode column,
      SelectScope scope,
      boolean includeSystemVars) {
    String name = requireNonNull(SqlValidatorUtil.alias(column));
    String distinct = ColumnNames.distinct(name, aliases);
    SqlNode item = distinct.equals(name) ? column : SqlValidatorUtil.addAlias(column, distinct);
    super.addToSelectList(list, aliases, fields, item, scope, includeSystemVars);
  }

  @Override
  protected void validateJoin(SqlJoin join, SqlValidatorScope scope) {
    super.validateJoin(join, scope);
    List<String> names = super.usingNames(join);
    if (names != null) {
      using.replaceByOn(join, names);
      super.validateJoin(join, scope);
    }
  }

  @Override
  public @Nullable List<String> usingNames(SqlJoin join) {
    return using.namesOf(join);
  }

  /** The first step after FROM is validated, and so where the other clauses' names are settled. */
  @Override
  protected void validateWhereClause(SqlSelect select) {
    if (select.getGroup() != null) {
      expandStars(select);
      select.setGroupBy((SqlNodeList) resolveAliases(select.getGroup(), select));
    }
    if (saysUser) {
      replaceColumns(select, id -> userOrColumn(id, select));
    }
    if (select.getFrom() instanceof SqlJoin join && !using.isEmpty()) {
      replaceColumns(select, id -> using.resolve(id, join));
    }
    if (isAggregate(select)) {
      replaceColumns(select, id -> hideIfOuter(id, select));
    }
    super.validateWhereClause(select);
  }

  /** Positions in GROUP BY count the columns that a star stands for. */
  private void expandStars(SqlSelect select) {
    SqlNodeList items = new SqlNodeList(select.getSelectList().getParserPosition());
    for (SqlNode item : select.getSelectList()) {
      items.addAll(
          QueryRewriter.isStar(item)
              ? expandStar(SqlNodeList.of(item), select, false)
              : List.of(item));
    }
    select.setSelectList(items);
  }

  /** A bare {@code user} is the caller's name only where no column has that name. */
  private SqlNode userOrColumn(SqlIdentifier id, SqlSelect select) {
    boolean function =
        id.names.equals(List.of("user"))
            && parsed.wrote("user", id)
            && getWhereScope(select)
                .findQualifyingTableNames("user", id, getCatalogReader().nameMatcher())
                .isEmpty();
    return function ? ExpressionRewriter.function("current_user", id, List.of()) : id;
  }

  private SqlNode hideIfOuter(SqlIdentifier id, SqlSelect select) {
    SelectScope scope = requireNonNull(getRawSelectScope(select));
    SqlQualified column = scope.fullyQualify(id);
    return scope.getChildren().contains(column.namespace)
        ? id
        : new OuterColumn(column.identifier).createCall(id.getParserPosition());
  }

  /** Changes the columns in every clause after FROM, but not those in subqueries. */
  private static void replaceColumns(SqlSelect select, Function<SqlIdentifier, SqlNode> change) {
    SqlShuttle shuttle =
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlIdentifier id) {
            return id.isStar() ? id : change.apply(id);
          }

          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            if (call.getKind() == SqlKind.AS) {
              call.setOperand(0, call.operand(0).accept(this));
              return call;
            }
            return call.isA(SqlKind.QUERY) ? call : super.visit(call);
          }
        };
    UnaryOperator<@Nullable SqlNode> replace =
        clause -> clause == null ? null : clause.accept(shuttle);
    select.setSelectList((SqlNodeList) replace.apply(select.getSelectList()));
    select.setWhere(replace.apply(select.getWhere()));
    select.setGroupBy((SqlNodeList) replace.apply(select.getGroup()));
    select.setHaving(replace.apply(select.getHaving()));
    select.setQualify(replace.apply(select.getQualify()));
    select.setOrderBy((SqlNodeList) replace.apply(select.getOrderList()));
  }

  @Override
  protected void validateGroupClause(SqlSelect select) {
    super.validateGroupClause(select);
    DialectOperator.refuseSpanningRows(select.getGroup(), "GROUP BY");
  }

  /** In GROUP BY, a bare name is a result column only if no input column has it. */
  private SqlNode resolveAliases(SqlNode key, SqlSelect select) {
    SqlParserPos position = key.getParserPosition();
    if (key instanceof SqlNodeList list) {
      return new SqlNodeList(
          list.stream().map(part -> resolveAliases(part, select)).toList(), position);
    }
    if (isGroupingConstruct(key)) {
      SqlCall call = (SqlCall) key;
      return call.getOperator()
          .createCall(
              position,
              call.getOperandList().stream().map(part -> resolveAliases(part, select)).toList());
    }
    if (key instanceof SqlIdentifier id
        && id.isSimple()
        && !isInputColumn(id.getSimple(), select)) {
      for (SqlNode item : select.getSelectList()) {
        if (id.getSimple().equalsIgnoreCase(SqlValidatorUtil.alias(item))) {
          return SqlUtil.stripAs(item);
        }
      }
    }
    return key;
  }

  private boolean isInputColumn(String name, SqlSelect select) {
    return requireNonNull(getRawSelectScope(select)).getChildren().stream()
        .anyMatch(
            table -> getCatalogReader().nameMatcher().field(table.getRowType(), name) != null);
  }

  /** QUALIFY only ever holds the test of a DISTINCT ON. */
  @Override
  protected void validateQualifyClause(SqlSelect select) {
    if (select.getQualify() != null) {
      SqlValidatorScope scope = getSelectScope(select);
      SqlNode test = expand(select.getQualify(), scope);
      select.setQualify(test);
      test.validateExpr(this, scope);
      scope.validateExpr(test);
    }
  }
}
