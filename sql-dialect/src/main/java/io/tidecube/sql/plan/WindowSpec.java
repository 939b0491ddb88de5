package io.tidecube.sql.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Positions;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.TypeFactory;
import io.tidecube.sql.aggregate.AggregateOperator;
import io.tidecube.sql.aggregate.OverFunction;
import io.tidecube.sql.aggregate.WindowFunction;
import io.tidecube.sql.aggregate.WindowOperator;
import io.tidecube.sql.function.Calls;
import io.tidecube.sql.parse.ParsedQuery;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * A window as it was written, with any named window filled in. A call over it has the window's keys
 * and offsets as further operands, so that the validator checks them like any other.
 */
record WindowSpec(
    List<SqlNode> partition,
    List<SortKey> order,
    @Nullable SqlWindow frame,
    boolean groups,
    ExpressionRewriter expressions) {

  static WindowSpec of(
      SqlNode over, List<SqlNode> declared, ParsedQuery parsed, ExpressionRewriter expressions) {
    if (over instanceof SqlIdentifier name) {
      for (int i = 0; i < declared.size(); i++) {
        SqlIdentifier declaredName = requireNonNull(((SqlWindow) declared.get(i)).getDeclName());
        if (declaredName.getSimple().equalsIgnoreCase(name.getSimple())) {
          return of(declared.get(i), declared.subList(0, i), parsed, expressions);
        }
      }
      throw Positions.error(
          over, ErrorCode.INVALID_QUERY, "window \"" + name + "\" does not exist");
    }
    SqlWindow window = (SqlWindow) over;
    List<SqlNode> partition = window.getPartitionList();
    List<SortKey> order = window.getOrderList().stream().map(SortKey::of).toList();
    if (window.getRefName() != null) {
      WindowSpec base = of(window.getRefName(), declared, parsed, expressions);
      if (!partition.isEmpty()
          || base.frame != null
          || (!order.isEmpty() && !base.order.isEmpty())) {
        throw Positions.error(
            over,
            ErrorCode.INVALID_QUERY,
            "cannot override the clauses of window \"" + window.getRefName() + "\"");
      }
      partition = base.partition;
      order = order.isEmpty() ? base.order : order;
    }
    boolean framed = window.getLowerBound() != null;
    boolean groups = framed && window.isRows() && parsed.wrote("groups", window.operand(4));
    return new WindowSpec(partition, order, framed ? window : null, groups, expressions);
  }

  SqlNode call(
      SqlNode origin,
      OverFunction function,
      List<SqlNode> arguments,
      boolean filtered,
      boolean distinct) {
    List<SqlNode> operands = new ArrayList<>(arguments);
    operands.addAll(expressions.rewriteAll(partition));
    order.forEach(key -> operands.add(expressions.rewrite(key.value())));
    for (SqlNode bound : Arrays.asList(lower(), upper())) {
      if (bound instanceof SqlCall offset) {
        operands.add(expressions.rewrite(offset.operand(0)));
      }
    }
    operands.forEach(operand -> DialectOperator.refuseSpanningRows(operand, "a window"));
    WindowOperator.Form form = new WindowOperator.Form(function, filtered, groups);
    List<Object> shape =
        List.of(
            form,
            distinct,
            arguments.size(),
            order.stream().map(key -> key.onField(0)).toList(),
            rows(),
            describe(lower()),
            describe(upper()),
            exclusion());
    return DialectOperator.spanningRows(
        shape.toString(), origin, operands, x -> over(form, distinct, arguments.size(), x));
  }

  private static Object describe(SqlNode bound) {
    return bound instanceof SqlLiteral literal
        ? requireNonNull(literal.getValue())
        : bound.getKind();
  }

  private SqlNode lower() {
    return frame == null
        ? SqlWindow.createUnboundedPreceding(SqlParserPos.ZERO)
        : requireNonNull(frame.getLowerBound());
  }

  private SqlNode upper() {
    SqlNode upper = frame == null ? null : frame.getUpperBound();
    return upper == null ? SqlWindow.createCurrentRow(SqlParserPos.ZERO) : upper;
  }

  private boolean rows() {
    return frame != null && frame.isRows();
  }

  private RexWindowExclusion exclusion() {
    return frame == null
        ? RexWindowExclusion.EXCLUDE_NO_OTHER
        : RexWindowExclusion.create(frame.getExclude());
  }

  private RexNode over(
      WindowOperator.Form form, boolean distinct, int argumentCount, List<RexNode> operands) {
    List<RexNode> arguments = new ArrayList<>(operands.subList(0, argumentCount));
    RelDataType type = typeArguments(form, arguments);
    int keysEnd = argumentCount + partition.size();
    Iterator<RexNode> rest = operands.listIterator(keysEnd);
    ImmutableList<RexFieldCollation> keys =
        order.stream().map(key -> key.on(rest.next())).collect(ImmutableList.toImmutableList());
    RexWindowBound lower = bound(lower(), rest, keys);
    RexWindowBound upper = bound(upper(), rest, keys);
    if (rank(lower) > rank(upper) || lower.isUnboundedFollowing() || upper.isUnboundedPreceding()) {
      throw new TidecubeException(ErrorCode.INVALID_QUERY, "a frame cannot end before it starts");
    }
    return Calls.REX.makeOver(
        type,
        new WindowOperator(form, type),
        arguments,
        operands.subList(argumentCount, keysEnd),
        keys,
        lower,
        upper,
        exclusion(),
        rows(),
        true,
        false,
        distinct,
        false);
  }

  private static int rank(RexWindowBound bound) {
    return bound.isPreceding() ? -1 : bound.isFollowing() ? 1 : 0;
  }

  /** Casts the arguments as the function needs, and gives the type of its result. */
  private static RelDataType typeArguments(WindowOperator.Form form, List<RexNode> arguments) {
    if (form.function() instanceof WindowFunction function) {
      SqlType type = function.resultType(Calls.typesOf(arguments));
      for (int i = 0; i < arguments.size(); i++) {
        arguments.set(
            i,
            Calls.widen(arguments.get(i), i == function.countArgument() ? SqlType.BIGINT : type));
      }
      return type.relType();
    }
    List<RexNode> values = arguments.subList(0, arguments.size() - (form.filtered() ? 1 : 0));
    return ((AggregateOperator) form.function())
        .inferReturnType(TypeFactory.INSTANCE, RexUtil.types(values));
  }

  private RexWindowBound bound(
      SqlNode bound, Iterator<RexNode> offsets, List<RexFieldCollation> keys) {
    if (bound instanceof SqlLiteral) {
      return RexWindowBounds.create(bound, null);
    }
    RexNode offset = offsets.next();
    if (rows()) {
      offset = Calls.cast(offset, SqlType.BIGINT);
    } else {
      SqlType key = keys.size() == 1 ? Calls.typeOf(keys.get(0).left) : SqlType.TEXT;
      SqlType wanted = key.isNumber() ? key : SqlType.INTERVAL;
      if (!key.isNumber() && !key.isPointInTime() && key != SqlType.INTERVAL) {
        throw new TidecubeException(
            ErrorCode.INVALID_QUERY,
            "RANGE with an offset needs one ORDER BY key that is a number or a time");
      }
      offset = Calls.cast(offset, Calls.commonType("RANGE", List.of(wanted, Calls.typeOf(offset))));
    }
    return bound.getKind() == SqlKind.PRECEDING
        ? RexWindowBounds.preceding(offset)
        : RexWindowBounds.following(offset);
  }
}
