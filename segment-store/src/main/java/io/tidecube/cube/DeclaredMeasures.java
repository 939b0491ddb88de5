package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.error.Names;
import io.tidecube.measure.Measure;
import io.tidecube.measure.Measure.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A list of measures in a cube file, as the measures and top-Ns that are stored for it. */
final class DeclaredMeasures {
  private static final int MAX_MEASURES = 1000;
  private static final int MAX_N = 100_000;
  private static final int CAPACITY_PER_N = 50;
  private static final int MAX_CAPACITY = MAX_N * CAPACITY_PER_N;
  private static final List<String> FUNCTIONS =
      List.of(
          "count",
          "sum",
          "avg",
          "min",
          "max",
          "count_distinct",
          "approx_count_distinct",
          "percentile",
          "top_n");

  private final DeclaredColumns columns;
  private final Set<Measure> measures = new LinkedHashSet<>(List.of(Measure.COUNT_ALL));
  private final Set<TopN> topNs = new LinkedHashSet<>();

  DeclaredMeasures(Setting list, DeclaredColumns columns) {
    this.columns = columns;
    if (list.items().size() > MAX_MEASURES) {
      throw list.error("a cube has at most " + MAX_MEASURES + " measures. Remove some.");
    }
    list.items().forEach(item -> declare(item, Call.parse(item)));
  }

  List<Measure> measures() {
    return List.copyOf(measures);
  }

  List<TopN> topNs() {
    return List.copyOf(topNs);
  }

  /** The measures, then the top-Ns' counters. */
  List<Measure> withCounters() {
    return Stream.concat(measures.stream(), topNs.stream().map(TopN::counter)).toList();
  }

  private void declare(Setting item, Call call) {
    switch (Setting.fold(call.word())) {
      case "count" -> count(item, call);
      case "sum", "avg" -> sum(item, call);
      case "min" -> add(item, Measure.of(Kind.MIN, onlyColumn(item, call)));
      case "max" -> add(item, Measure.of(Kind.MAX, onlyColumn(item, call)));
      case "count_distinct" -> add(item, Measure.of(Kind.COUNT_DISTINCT, onlyColumn(item, call)));
      case "approx_count_distinct" -> sketch(item, call.arguments());
      case "percentile" -> add(item, Measure.of(Kind.PERCENTILE, number(item, call)));
      case "top_n" -> topN(item, call.arguments());
      default ->
          throw item.error(
              "unknown measure %s.%s The measures are %s."
                  .formatted(
                      Setting.quoted(call.word()),
                      Names.didYouMean(call.word(), FUNCTIONS),
                      String.join(", ", FUNCTIONS)));
    }
  }

  /** Aggregates of the time need no measure, so none is stored. */
  private void add(Setting item, Measure measure) {
    if (!measure.inputs().contains(columns.time())) {
      checkNoRival(item, measure);
      measures.add(measure);
    }
  }

  private void checkNoRival(Setting item, Measure measure) {
    if (withCounters().stream()
        .anyMatch(
            other ->
                other.kind() == measure.kind()
                    && other.inputs().equals(measure.inputs())
                    && (measure.counter() || !other.equals(measure)))) {
      throw item.error(measure + " is declared twice, with different arguments. Keep one.");
    }
  }

  private void count(Setting item, Call call) {
    if (countsEvents(call)) {
      return;
    }
    Call first = call.arguments().get(0);
    String[] words = first.word().split("\\s+", 2);
    if (call.arguments().size() == 1 && Setting.fold(words[0]).equals("distinct")) {
      if (first.hasArguments() || words.length == 2) {
        Field field =
            first.hasArguments() && words.length == 1
                ? onlyColumn(item, first)
                : column(item, new Call(words[1], first.hasArguments(), first.arguments()));
        add(item, Measure.of(Kind.COUNT_DISTINCT, field));
        return;
      }
    }
    add(item, Measure.of(Kind.COUNT, onlyColumn(item, call)));
  }

  private static boolean countsEvents(Call call) {
    return Setting.fold(call.word()).equals("count")
        && call.arguments().size() == 1
        && (call.arguments().get(0).is("*") || call.arguments().get(0).is("1"));
  }

  private Measure sum(Setting item, Call call) {
    Field field = number(item, call);
    add(item, Measure.of(Kind.SUM, field));
    add(item, Measure.of(Kind.COUNT, field));
    return Measure.of(Kind.SUM, field);
  }

  private void sketch(Setting item, List<Call> arguments) {
    if (arguments.size() > 2) {
      throw item.error(
          "write approx_count_distinct(column) or approx_count_distinct(column, precision).");
    }
    int precision =
        arguments.size() == 1
            ? Measure.DEFAULT_SKETCH_PRECISION
            : integer(
                item,
                "the precision",
                arguments.get(1),
                Measure.MIN_SKETCH_PRECISION,
                Measure.MAX_SKETCH_PRECISION);
    add(
        item,
        new Measure(
            Kind.APPROX_COUNT_DISTINCT, List.of(column(item, arguments.get(0))), precision));
  }

  private void topN(Setting item, List<Call> arguments) {
    boolean approximate = arguments.get(arguments.size() - 1).is("approximate");
    int count = arguments.size() - (approximate ? 1 : 0);
    if (count < 3
        || count > 4
        || !(countsEvents(arguments.get(1))
            || Setting.fold(arguments.get(1).word()).equals("sum"))) {
      throw item.error(
          "write top_n(key, total, N), where the key is a column or (a, b) and the total is sum(x) or"
              + " count(*). A capacity and the word approximate may follow.");
    }
    Call keys = arguments.get(0);
    List<Field> key =
        (keys.word().isEmpty() && keys.hasArguments() ? keys.arguments() : List.of(keys))
            .stream().map(part -> column(item, part)).toList();
    if (key.contains(columns.time()) || Set.copyOf(key).size() < key.size()) {
      throw item.error("the key of a top_n cannot hold the time, or a column twice. Remove it.");
    }
    Measure total =
        countsEvents(arguments.get(1)) ? Measure.COUNT_ALL : sum(item, arguments.get(1));
    int n = integer(item, "N", arguments.get(2), 1, MAX_N);
    int capacity =
        count == 3
            ? n * CAPACITY_PER_N
            : integer(item, "the capacity", arguments.get(3), n, MAX_CAPACITY);
    TopN top = new TopN(Measure.counter(key, total, capacity), n, approximate);
    if (!topNs.contains(top)) {
      checkNoRival(item, top.counter());
      topNs.add(top);
    }
  }

  private static int integer(Setting item, String what, Call argument, int min, int max) {
    String text = argument.word() + (argument.hasArguments() ? "(...)" : "");
    return new Setting(item.line(), what, Setting.Shape.SCALAR, text, List.of()).integer(min, max);
  }

  private Field number(Setting item, Call call) {
    Field field = onlyColumn(item, call);
    if (!field.type().numeric()) {
      throw item.error(
          "%s needs a number, but %s is a %s. Change the column's type or the measure."
              .formatted(call.word(), field, field.type()));
    }
    return field;
  }

  private Field onlyColumn(Setting item, Call call) {
    if (call.arguments().size() != 1) {
      throw item.error(
          call.word() + " takes one column and nothing else. Write " + call.word() + "(column).");
    }
    return column(item, call.arguments().get(0));
  }

  private Field column(Setting item, Call argument) {
    if (argument.hasArguments()) {
      throw item.error(
          "a measure takes a column, not an expression. Put a name with parentheses in double quotes.");
    }
    return columns.resolve(item, argument.name());
  }
}
