package io.tidecube.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "help",
    description = "Show a command's options, with examples.",
    footer = {"  tidecube help backfill", "  tidecube help user add"})
final class HelpCommand extends Subcommand {
  @Parameters(paramLabel = "COMMAND", description = "Default: list the commands.")
  List<String> words = List.of();

  @Override
  void run(Terminal terminal) {
    CommandLine command = Tidecube.parser(root(), "");
    for (String word : words) {
      CommandLine below = command.getSubcommands().get(word);
      if (below == null) {
        throw misuse(Misuse.unknownCommand(command.getCommandSpec(), word));
      }
      command = below;
    }
    CommandLine found = command;
    show(
        terminal,
        JsonNodeFactory.instance
            .objectNode()
            .put("help", found.getUsageMessage(CommandLine.Help.Ansi.OFF)),
        () -> found.usage(terminal.out()));
  }
}
