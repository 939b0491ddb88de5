package io.tidecube.postgres;

import java.util.ArrayList;
import java.util.List;

/** Which values are binary. No flag means that all are text, and a single one holds for all. */
record Formats(List<Boolean> binary) {
  static final Formats TEXT = new Formats(List.of());

  static Formats read(Message message) {
    List<Boolean> binary = new ArrayList<>();
    for (int left = message.count(); left > 0; left--) {
      int code = message.count();
      if (code > 1) {
        throw WireException.violation("unsupported format code: " + code);
      }
      binary.add(code == 1);
    }
    return new Formats(binary);
  }

  void checkFits(int values) {
    if (binary.size() > 1 && binary.size() != values) {
      throw WireException.violation(
          "bind message has " + binary.size() + " formats for " + values + " values");
    }
  }

  boolean isBinary(int index) {
    return !binary.isEmpty() && binary.get(binary.size() == 1 ? 0 : index);
  }
}
