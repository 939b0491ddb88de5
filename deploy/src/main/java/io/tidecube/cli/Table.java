package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** Rows of text in aligned columns. A column of numbers is aligned on the right. */
final class Table {
  /** A longer value overflows, and does not widen the other rows. */
  private static final int MAX_PADDED_WIDTH = 80;

  private static final int MAX_PLAIN_SCALE = 100;
  private static final Pattern NUMBER =
      Pattern.compile("|NULL|-?[\\d,.]+(E[-+]?\\d+|%| [kMGT]?B)?");

  private final List<List<String>> rows = new ArrayList<>();

  Table(List<String> header) {
    add(header);
  }

  Table(String... header) {
    this(List.of(header));
  }

  void add(List<String> cells) {
    rows.add(cells.stream().map(Terminal::oneLine).toList());
  }

  void add(String... cells) {
    add(List.of(cells));
  }

  /** A value's text, with all its digits. Null is empty, and a list is joined by commas. */
  static String text(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(Table::text).collect(Collectors.joining(", "));
    }
    if (value.isBigDecimal() && Math.abs(value.decimalValue().scale()) <= MAX_PLAIN_SCALE) {
      return value.decimalValue().toPlainString();
    }
    return value.isNull() ? "" : value.asText();
  }

  static String count(JsonNode number) {
    return number.isNumber() ? String.format(Locale.ROOT, "%,d", number.asLong()) : "";
  }

  static String size(JsonNode bytes) {
    double size = bytes.asLong();
    int unit = 0;
    for (; size >= 999.95 && unit < 4; unit++) {
      size /= 1000;
    }
    return String.format(
        Locale.ROOT,
        unit == 0 ? "%.0f %s" : "%.1f %s",
        size,
        List.of("B", "kB", "MB", "GB", "TB").get(unit));
  }

  /** Stops early if the thread is interrupted. */
  void print(Terminal terminal) {
    int[] widths = new int[rows.get(0).size()];
    BitSet leftAligned = new BitSet();
    for (int row = 0; row < rows.size(); row++) {
      for (int column = 0; column < widths.length; column++) {
        String cell = rows.get(row).get(column);
        widths[column] = Math.max(widths[column], Math.min(width(cell), MAX_PADDED_WIDTH));
        if (row > 0 && !leftAligned.get(column) && !NUMBER.matcher(cell).matches()) {
          leftAligned.set(column);
        }
      }
    }
    terminal.out().println(line(rows.get(0), widths, leftAligned));
    terminal
        .out()
        .println(IntStream.of(widths).mapToObj("-"::repeat).collect(Collectors.joining("  ")));
    rows.stream()
        .skip(1)
        .takeWhile(unused -> !Thread.currentThread().isInterrupted())
        .forEach(row -> terminal.out().println(line(row, widths, leftAligned)));
  }

  private static String line(List<String> cells, int[] widths, BitSet leftAligned) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
      line.append(leftAligned.get(column) ? cell + padding : padding + cell).append("  ");
    }
    return line.toString().stripTrailing();
  }

  /** In a terminal's cells, of which an ideograph takes two and an accent none. */
  private static int width(String cell) {
    return cell.codePoints()
        .map(letter -> letter < 0x300 ? 1 : Math.max(0, WCWidth.wcwidth(letter)))
        .sum();
  }
}
