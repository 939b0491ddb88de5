package io.tidecube.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tidecube.client.ApiClient;
import io.tidecube.input.EventFile;
import io.tidecube.input.InputFile;
import io.tidecube.input.InputOptions;
import io.tidecube.input.InputText;
import io.tidecube.input.MalformedRowException;
import io.tidecube.propose.Proposal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Print a cube file that fits the events of a file or a topic.",
    footer = {
      "  tidecube init orders.csv.gz > orders.yaml",
      "  tidecube init --topic clicks | tidecube apply -"
    })
final class InitCommand extends ClientCommand {
  private static final int MAX_EVENTS = 500_000;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description =
          "Parquet, or CSV, JSON Lines or a JSON array, perhaps in gzip or zstd. It needs no server.")
  @Nullable String file;

  @Option(
      names = "--topic",
      paramLabel = "TOPIC",
      description = "The cube's topic. With no file, its latest JSON events are the sample.")
  @Nullable String topic;

  @Option(
      names = "--time-format",
      paramLabel = "FORMAT",
      description = "Needed where day and month could be either way round.")
  @Nullable String timeFormat;

  @Mixin ReadOptions reading = new ReadOptions();

  @Override
  void run(Terminal terminal) {
    String proposal;
    if (file != null) {
      proposal = fromFile(new UserFile(file, terminal));
    } else if (topic != null) {
      proposal =
          api()
              .post(
                  "topics/" + ApiClient.escape(topic) + "/proposal",
                  timeFormat == null ? Map.of() : Map.of("time_format", timeFormat))
              .path("cube_file")
              .asText();
    } else {
      throw misuse("Name a file, or a topic with --topic.");
    }
    show(
        terminal,
        JsonNodeFactory.instance.objectNode().put("cube_file", proposal),
        () -> proposal.lines().forEach(terminal::print));
  }

  private static void sample(EventFile events, Proposal proposal, Terminal terminal) {
    int skipped = 0;
    try (Progress progress = new Progress(terminal)) {
      for (int count = 0; count < MAX_EVENTS; count++) {
        try {
          byte[] event = events.next();
          if (event == null) {
            break;
          }
          proposal.add(event);
        } catch (MalformedRowException malformed) {
          if (skipped++ == 0) {
            progress.close();
            terminal.say(
                "Note: Malformed rows are passed over. The first is in " + malformed.getMessage());
          }
        }
        progress.show(
            "Reading",
            Math.max(
                (double) count / MAX_EVENTS,
                events instanceof InputFile file ? file.progress() : 0));
      }
    }
    events.notes().forEach(note -> terminal.say("Note: " + note));
  }

  private String fromFile(UserFile source) {
    InputOptions options = reading.options();
    Proposal proposal = new Proposal(options.decimalComma());
    if (source.canBeReadTwice()) {
      try (InputFile events =
          InputFile.open(Path.of(source.name()), source.name(), options, List.of())) {
        sample(events, proposal, source.terminal());
      }
    } else {
      try (InputText text = source.open(options.encoding())) {
        sample(EventFile.of(text, options, List.of()), proposal, source.terminal());
      }
    }
    String stem =
        source.name().equals("-")
            ? "events"
            : source.name().replaceAll(".*/", "").replaceAll("(?<=.)\\..*", "");
    return proposal.write(topic == null ? stem : topic, topic, timeFormat);
  }
}
