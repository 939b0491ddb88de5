package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.column.BytesDictionary;
import io.tidecube.column.ColumnBuilder;
import io.tidecube.column.ColumnType;
import io.tidecube.column.Field;
import io.tidecube.column.PlainColumn;
import io.tidecube.cube.Cube;
import io.tidecube.cube.FlatTable;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.lookup.RowKey;
import io.tidecube.sql.formula.EventFormula;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Fills a slot from an expression, or throws a {@link Refusal}. It remembers recent results, so
 * that inputs that repeat are evaluated once.
 */
final class FormulaFiller implements Runnable {
  private static final int MAX_REMEMBERED = 1 << 14;
  private static final int MAX_REMEMBERED_BYTES = 2 << 20;
  private static final int MAX_REASON_LENGTH = 500;

  private final EventFormula formula;
  private final Slot[] inputs;
  private final int[] positions;
  private final Slot target;
  private final @Nullable Object[] row;
  private final RowKey key = new RowKey();

  /** The result for each known combination of inputs is at its code. */
  private BytesDictionary known = new BytesDictionary();

  private ColumnBuilder results;
  private PlainColumn built;
  private final Map<Integer, Refusal> failures = new HashMap<>();

  FormulaFiller(Cube cube, FlatTable.Formula sql, List<Slot> inputs, Slot target) {
    List<Field> fields = cube.fields();
    formula = new EventFormula(sql.sql(), fields, target.field.type(), cube.time().zone());
    this.inputs = inputs.toArray(Slot[]::new);
    this.target = target;
    positions = inputs.stream().mapToInt(slot -> fields.indexOf(slot.field)).toArray();
    row = new Object[fields.size()];
    results = ColumnBuilder.of(target.field.type());
    built = results.build();
  }

  @Override
  public void run() {
    key.clear();
    for (Slot slot : inputs) {
      slot.addTo(key);
    }
    int code = key.enter(known);
    if (code == results.size()) {
      code = evaluate();
    }
    target.set(built, code);
    Refusal failure = target.isNull && !failures.isEmpty() ? failures.get(code) : null;
    if (failure != null) {
      throw failure;
    }
  }

  /** Remembers the result for the current key, and gives its code. */
  private int evaluate() {
    ColumnType type = target.field.type();
    if (results.size() >= MAX_REMEMBERED
        || known.retainedBytes() + built.retainedBytes() > MAX_REMEMBERED_BYTES) {
      known = new BytesDictionary();
      results = ColumnBuilder.of(type);
      failures.clear();
      key.enter(known);
    }
    for (int i = 0; i < inputs.length; i++) {
      row[positions[i]] = inputs[i].box();
    }
    int code = results.size();
    try {
      results.addBoxed(type, storable(formula.evaluate(row)));
    } catch (TidecubeException | ArithmeticException failure) {
      String cause = String.valueOf(failure.getMessage());
      failures.put(
          code,
          new Refusal(
              target.field.name()
                  + ": the expression failed: "
                  + cause.substring(0, Math.min(cause.length(), MAX_REASON_LENGTH))
                  + (cause.endsWith(".") ? "" : ".")));
      results.addNull();
    }
    built = results.build();
    return code;
  }

  private static @Nullable Object storable(@Nullable Object value) {
    if (value instanceof String text && text.getBytes(UTF_8).length > ValueReader.MAX_TEXT_BYTES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "its text is longer than " + ValueReader.MAX_TEXT_BYTES + " bytes");
    }
    return value;
  }
}
