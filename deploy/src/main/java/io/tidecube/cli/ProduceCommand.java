package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tidecube.client.EventSender;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.EventFile;
import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputOptions;
import io.tidecube.input.InputText;
import io.tidecube.kafka.ClientSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Reads a file through once before it sends anything, so that a mended file can be sent again
 * whole.
 */
@Command(
    name = "produce",
    description = "Send a file of JSON Lines, a JSON array or CSV to a topic, as JSON events.",
    footer = {
      "  tidecube produce clicks events.jsonl",
      "  tidecube produce sales export.csv.gz --decimal-comma --null NA",
      "  tail -f app.log | tidecube produce clicks -"
    })
final class ProduceCommand extends ClientCommand {
  private static final String NUMERIC_TYPE = "integer|bigint|double|decimal.*";

  @Parameters(
      index = "0",
      paramLabel = "TOPIC",
      description = "The embedded broker creates it on first use.")
  String topic = "";

  @Parameters(
      index = "1",
      paramLabel = "FILE",
      description = "It may be compressed with gzip or zstd. - is the standard input.")
  String file = "";

  @Mixin ReadOptions reading = new ReadOptions();

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Send to these brokers. Only a server that is named is asked for its cubes.")
  @Nullable String kafka;

  @Mixin KafkaConfigOption kafkaConfig = new KafkaConfigOption();

  private boolean readTable;

  @Override
  void run(Terminal terminal) {
    InputOptions options = reading.options();
    Optional<List<JsonNode>> cubes = cubes(terminal);
    List<ExpectedColumn> expected = expectedColumns(cubes.orElse(List.of()));
    if (options.decimalComma() && expected.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "--decimal-comma needs a cube on topic "
              + topic
              + " to tell which columns are numbers. Apply it first. With --kafka, also name its server with --server.");
    }
    UserFile source = new UserFile(file, terminal);
    if (source.canBeReadTwice()) {
      try {
        List<String> unused = read(source, options, expected, "Checking", event -> {});
      } catch (TidecubeException invalid) {
        throw new TidecubeException(
            invalid.code(), invalid.getMessage() + " Nothing was sent.", invalid);
      }
    }
    EventSender sender =
        new EventSender(
            ClientSettings.read(
                kafka == null ? api().get("server").path("kafka").asText() : kafka,
                kafkaConfig.file,
                System.getenv()),
            topic);
    try (sender) {
      List<String> notes = read(source, options, expected, "Sending", sender::send);
      sender.flush();
      notes.forEach(note -> terminal.say("Note: " + note));
    } catch (TidecubeException failure) {
      throw new TidecubeException(
          failure.code(),
          failure.getMessage() + " Events sent before that: " + sender.delivered() + ".",
          failure);
    }
    if (cubes.isEmpty() && readTable) {
      terminal.say(
          "Note: With no server to ask for the cube, columns keep their names as written, and it reads only those that it spells the same. To have them matched, name a running server with --server.");
    } else if (cubes.isPresent() && expected.isEmpty()) {
      List<String> topics = cubes.get().stream().map(cube -> cube.path("topic").asText()).toList();
      terminal.say(
          "Note: No cube reads topic "
              + topic
              + " yet, so fields keep their names as written."
              + Names.didYouMean(topic, topics));
    }
    JsonNode sent =
        JsonNodeFactory.instance.objectNode().put("topic", topic).put("sent", sender.delivered());
    show(
        terminal,
        sent,
        () ->
            terminal.print(
                "Sent "
                    + Table.count(sent.path("sent"))
                    + (sender.delivered() == 1 ? " event" : " events")
                    + " to topic "
                    + topic
                    + "."));
  }

  /** Empty if no server is to be asked. With brokers of its own, it can do without one. */
  private Optional<List<JsonNode>> cubes(Terminal terminal) {
    if (kafka != null && address(server, root().environment).isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(api().get("cubes").path("cubes").valueStream().toList());
    } catch (TidecubeException failure) {
      if (kafka == null || failure.code() != ErrorCode.UNAVAILABLE) {
        throw failure;
      }
      terminal.say("Warning: " + failure.getMessage() + " Sending without it.");
      return Optional.empty();
    }
  }

  /** The columns of the cubes on the topic. */
  private List<ExpectedColumn> expectedColumns(List<JsonNode> cubes) {
    List<JsonNode> readers =
        cubes.stream().filter(cube -> cube.path("topic").asText().equals(topic)).toList();
    for (JsonNode cube : readers) {
      if (!cube.path("format").asText().equals("json")) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "produce sends JSON, but cube "
                + cube.path("name").asText()
                + " reads this topic as "
                + cube.path("format").asText()
                + ". Use tidecube backfill, or a Kafka client.");
      }
    }
    Map<String, ExpectedColumn> columns = new LinkedHashMap<>();
    for (JsonNode cube : readers) {
      for (JsonNode column : cube.path("columns")) {
        if (column.path("path").isEmpty()) {
          continue;
        }
        String name = column.at("/path/0").asText();
        boolean required =
            readers.stream()
                .allMatch(reader -> reader.at("/columns/0/path/0").asText().equals(name));
        columns.putIfAbsent(
            name,
            new ExpectedColumn(name, column.path("type").asText().matches(NUMERIC_TYPE), required));
      }
    }
    return List.copyOf(columns.values());
  }

  /** Passes on each event, and returns the reader's notes. */
  private List<String> read(
      UserFile source,
      InputOptions options,
      List<ExpectedColumn> expected,
      String verb,
      Consumer<byte[]> sink) {
    try (InputText text =
        InputText.open(source.shownName(), source.bytes(verb), options.encoding())) {
      EventFile events = EventFile.of(text, options, expected);
      readTable = events.hasHeader();
      for (byte[] event; (event = events.next()) != null; ) {
        if (event.length > EventSender.MAX_EVENT_BYTES) {
          throw text.invalid(
              events.line(),
              "an event may have at most "
                  + (EventSender.MAX_EVENT_BYTES >> 20)
                  + " MiB. Shorten or remove it.");
        }
        sink.accept(event);
      }
      return events.notes();
    } finally {
      source.terminal().progress("");
    }
  }
}
