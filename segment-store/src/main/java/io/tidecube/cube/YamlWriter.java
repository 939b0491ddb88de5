package io.tidecube.cube;

import java.util.List;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Writes a cube file as a person would, in YAML that {@link YamlReader} reads as the same. */
public final class YamlWriter {
  private static final DumpSettings SETTINGS =
      DumpSettings.builder()
          .setIndicatorIndent(2)
          .setIndentWithIndicator(true)
          .setSplitLines(false)
          .build();

  private YamlWriter() {}

  /** Takes the file in any form that can be applied, such as {@link Cube#json}. */
  public static String write(String file) {
    Node root = node(YamlReader.read(file));
    return new Present(SETTINGS)
        .emitToString(new Serialize(SETTINGS).serializeOne(root).iterator());
  }

  private static Node node(Setting setting) {
    List<Setting> children = setting.children();
    return switch (setting.shape()) {
      case ABSENT -> new ScalarNode(Tag.NULL, "null", ScalarStyle.PLAIN);
      case SCALAR -> scalar(setting.scalar());
      case LIST ->
          new SequenceNode(
              Tag.SEQ,
              children.stream().map(YamlWriter::node).toList(),
              children.stream().allMatch(item -> item.scalar().matches("\\w+"))
                  ? FlowStyle.FLOW
                  : FlowStyle.BLOCK);
      case MAP ->
          new MappingNode(
              Tag.MAP,
              children.stream()
                  .map(entry -> new NodeTuple(scalar(entry.key()), node(entry)))
                  .toList(),
              FlowStyle.BLOCK);
    };
  }

  /** Every value is text to the reader, so only one that could be taken for none needs quotes. */
  private static Node scalar(String text) {
    if (text.matches("|~|null|Null|NULL|(?s).*[^ -~].*")) {
      return new ScalarNode(Tag.STR, text, ScalarStyle.DOUBLE_QUOTED);
    }
    Tag tag =
        text.matches("true|false") ? Tag.BOOL : text.matches("0|[1-9]\\d*") ? Tag.INT : Tag.STR;
    return new ScalarNode(tag, text, ScalarStyle.PLAIN);
  }
}
