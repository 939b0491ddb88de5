package io.tidecube.propose;

import io.tidecube.column.ColumnType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What a field's numbers stand for, as far as its name and values show. */
enum NumberKind {
  /** Adding them up means something. In doubt, numbers are this. */
  QUANTITY,
  /** They name something, and can only be equal or not. */
  LABEL,
  /** They are times or places, which have an order but no sum. */
  POSITION;

  /** The words that end a label's name. A count of things would have a plural. */
  private static final Set<String> LABELS =
      words(
          """
          id key code status type no nr number zip zipcode postcode phone port pid version sku ean isbn
          year quarter month week day weekday hour minute zone tz
          user customer client account order invoice ticket product item store shop session device""");

  /** The words that make a quantity of a name such as price_per_day or total_order. */
  private static final Set<String> AMOUNTS = words("per total sum avg average count amount");

  private static final Set<String> COORDINATES = words("lat latitude lon lng longitude");

  private static Set<String> words(String text) {
    return Set.of(text.split("\\s+", -1));
  }

  /** Takes the cube's name, because in a table of flights, the column flight names one. */
  static NumberKind of(FieldProfile field, String table) {
    List<String> name =
        Stream.of(field.name().split("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})", -1))
            .filter(word -> !word.isEmpty())
            .map(word -> word.toLowerCase(Locale.ROOT))
            .toList();
    String last = name.isEmpty() ? "" : name.get(name.size() - 1);
    boolean whole = field.type().equals(ColumnType.BIGINT);
    if (name.stream().anyMatch(AMOUNTS::contains)) {
      return QUANTITY;
    }
    if (whole && (LABELS.contains(last) || List.of(table.split("_", -1)).contains(last + "s"))) {
      return LABEL;
    }
    if (whole ? field.wholes.areTimes() : COORDINATES.contains(last)) {
      return POSITION;
    }
    if (!field.timeFormats().isEmpty() && field.hasNameOfTime()) {
      return POSITION;
    }
    return whole && field.wholes.areSerial() ? LABEL : QUANTITY;
  }
}
