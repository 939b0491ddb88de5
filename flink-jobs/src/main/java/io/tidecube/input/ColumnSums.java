package io.tidecube.input;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.List;
import java.util.regex.Pattern;

/** Adds up a table's columns of numbers, to tell a spreadsheet's row of totals from data. */
final class ColumnSums {
  private static final Pattern LABEL = Pattern.compile("(?i)(grand\\h+)?(totals?|sum)\\h*:?");

  /** No spreadsheet has more, and longer files are spared the work. */
  private static final int MAX_ROWS = 1 << 20;

  /** A spreadsheet saves its numbers as it shows them, rounded. */
  private static final double TOLERANCE = 1e-3;

  private final InputOptions options;

  /** NaN for a column that has had anything but numbers. */
  private final double[] sums;

  private int rows;

  ColumnSums(int columns, InputOptions options) {
    this.options = options;
    sums = new double[columns];
  }

  /** Adds a row, unless it is a label such as Total and nothing but sums of two rows or more. */
  boolean addUnlessTotals(List<String> fields) {
    if (rows == MAX_ROWS) {
      return true;
    }
    int columns = Math.min(sums.length, fields.size());
    if (rows >= 2 && areTotals(fields, columns)) {
      return false;
    }
    rows++;
    for (int column = 0; column < columns; column++) {
      if (!Double.isNaN(sums[column]) && isFilled(fields.get(column))) {
        sums[column] += number(fields.get(column));
      }
    }
    return true;
  }

  private boolean areTotals(List<String> fields, int columns) {
    String label = null;
    boolean anySum = false;
    for (int column = 0; column < columns; column++) {
      String field = fields.get(column);
      if (!isFilled(field)) {
        continue;
      }
      if (label == null) {
        label = field;
      } else if (!Double.isNaN(sums[column])
          && Math.abs(number(field) - sums[column]) <= TOLERANCE * Math.abs(sums[column])) {
        anySum |= sums[column] != 0;
      } else {
        return false;
      }
    }
    return anySum && label != null && LABEL.matcher(label).matches();
  }

  private boolean isFilled(String field) {
    return !field.isEmpty() && !field.equals(options.nullText());
  }

  private double number(String field) {
    try {
      return NumberInput.parseDouble(
          options.decimalComma() ? CsvTable.withDecimalPoint(field).orElse("NaN") : field, true);
    } catch (NumberFormatException text) {
      return Double.NaN;
    }
  }
}
