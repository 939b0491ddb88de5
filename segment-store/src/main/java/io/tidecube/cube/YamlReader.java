package io.tidecube.cube;

import io.tidecube.cube.Setting.Shape;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads YAML or JSON into {@link Setting}s, within fixed limits. It constructs no tagged type. */
final class YamlReader {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_VALUES = 100_000;
  private static final int MAX_REJOINED = 64;
  private static final LoadSettings SETTINGS =
      LoadSettings.builder().setMaxAliasesForCollections(MAX_VALUES).build();

  private int values;
  private long characters;

  private YamlReader() {}

  static Setting read(String text) {
    if (text.length() > CubeFile.MAX_CHARACTERS) {
      throw tooLong(1);
    }
    try {
      checkEvents(text);
      Node root =
          new Compose(SETTINGS)
              .composeString(text)
              .orElseThrow(() -> invalid(1, "it is empty. It needs a name, a source and a time."));
      return new YamlReader().convert(root, "the cube file", line(root.getStartMark()), 0);
    } catch (MarkedYamlEngineException bad) {
      throw invalid(
          line(bad.getProblemMark()),
          "this is not YAML or JSON: %s %s. Check the indentation, the quotes and the brackets."
              .formatted(Objects.toString(bad.getContext(), "").strip(), bad.getProblem()));
    } catch (YamlEngineException bad) {
      throw new TidecubeException(
          ErrorCode.INVALID_DEFINITION,
          "The cube file is not YAML or JSON: " + bad.getMessage() + ". Save it as UTF-8 text.",
          bad);
    }
  }

  /** The composer recurses, so depth is checked before it runs. */
  private static void checkEvents(String text) {
    int depth = 0;
    for (Event event : new Parse(SETTINGS).parseString(text)) {
      Optional<String> tag = Optional.empty();
      if (event instanceof CollectionStartEvent start) {
        tag = start.getTag();
        checkDepth(++depth, line(event.getStartMark()));
      } else if (event instanceof CollectionEndEvent) {
        depth--;
      } else if (event instanceof ScalarEvent scalar) {
        tag = scalar.getTag();
      }
      if (tag.isPresent()) {
        throw invalid(
            line(event.getStartMark()),
            "YAML tags such as " + Setting.quoted(tag.get()) + " have no meaning here. Remove it.");
      }
    }
  }

  private Setting convert(Node node, String key, int line, int depth) {
    checkDepth(depth, line);
    if (++values > MAX_VALUES) {
      throw Setting.error(
          ErrorCode.LIMIT_EXCEEDED,
          line,
          "it has over " + MAX_VALUES + " values, with its aliases written out. Shorten it.");
    }
    characters += key.length() + (node instanceof ScalarNode text ? text.getValue().length() : 0);
    if (characters > 4L * CubeFile.MAX_CHARACTERS) {
      throw tooLong(line);
    }
    if (node instanceof ScalarNode scalar) {
      boolean absent = scalar.isPlain() && scalar.getValue().matches("|~|null|Null|NULL");
      return new Setting(
          line,
          key,
          absent ? Shape.ABSENT : Shape.SCALAR,
          absent ? "" : scalar.getValue(),
          List.of());
    }
    List<Setting> children = new ArrayList<>();
    if (node instanceof SequenceNode list) {
      for (Node item : list.getValue()) {
        Setting child = convert(item, key, line(item.getStartMark()), depth + 1);
        if (child.shape() != Shape.SCALAR || !rejoin(children, asWritten(item, child.scalar()))) {
          children.add(child);
        }
      }
      return new Setting(line, key, Shape.LIST, "", children);
    }
    Map<String, Setting> seen = new HashMap<>();
    for (var entry : ((MappingNode) node).getValue()) {
      int keyLine = line(entry.getKeyNode().getStartMark());
      if (!(entry.getKeyNode() instanceof ScalarNode name)) {
        throw invalid(keyLine, "a key must be a name, not a list or a map.");
      }
      Setting child = convert(entry.getValueNode(), name.getValue(), keyLine, depth + 1);
      if (child.present() || !rejoin(children, asWritten(name, child.key()))) {
        Setting first = seen.putIfAbsent(Setting.fold(child.key()), child);
        if (first != null) {
          throw child.error(
              "%s is already given on line %s, and letter case does not tell names apart. Remove one."
                  .formatted(Setting.quoted(child.key()), first.line()));
        }
        children.add(child);
      }
    }
    return new Setting(line, key, Shape.MAP, "", children);
  }

  /**
   * Inside brackets or braces, YAML splits an unquoted {@code decimal(12,2)} or {@code top_n(a, b)}
   * at its commas. This gives a piece back to the value before it, if that has a parenthesis open.
   */
  private static boolean rejoin(List<Setting> earlier, String piece) {
    if (earlier.isEmpty()) {
      return false;
    }
    Setting last = earlier.get(earlier.size() - 1);
    String text = last.scalar();
    if (!text.matches("(?s)\\w+ *\\(.*")
        || count(text, '(') <= count(text, ')')
        || count(text, ',') >= MAX_REJOINED) {
      return false;
    }
    earlier.set(
        earlier.size() - 1,
        new Setting(last.line(), last.key(), Shape.SCALAR, text + ", " + piece, List.of()));
    return true;
  }

  /** In SQL, a piece means something else without its quotes. */
  private static String asWritten(Node node, String text) {
    if (!(node instanceof ScalarNode scalar) || scalar.isPlain()) {
      return text;
    }
    String quote = scalar.getScalarStyle() == ScalarStyle.SINGLE_QUOTED ? "'" : "\"";
    return quote + text.replace(quote, quote + quote) + quote;
  }

  private static long count(String text, char wanted) {
    return text.chars().filter(character -> character == wanted).count();
  }

  private static void checkDepth(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw Setting.error(
          ErrorCode.LIMIT_EXCEEDED,
          line,
          "it is nested over " + MAX_DEPTH + " levels deep. Check its brackets and aliases.");
    }
  }

  private static TidecubeException tooLong(int line) {
    return Setting.error(
        ErrorCode.LIMIT_EXCEEDED,
        line,
        "it is longer than " + CubeFile.MAX_CHARACTERS + " characters. Shorten it.");
  }

  private static TidecubeException invalid(int line, String message) {
    return Setting.error(ErrorCode.INVALID_DEFINITION, line, message);
  }

  private static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }
}
