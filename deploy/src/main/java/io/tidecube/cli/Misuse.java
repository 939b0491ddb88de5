package io.tidecube.cli;

import io.tidecube.error.Names;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line, and what was probably meant. */
final class Misuse {
  private Misuse() {}

  static String explain(ParameterException mistake) {
    CommandSpec command = mistake.getCommandLine().getCommandSpec();
    boolean takesCommand = !command.subcommands().isEmpty();
    if (!(mistake instanceof UnmatchedArgumentException unmatched)) {
      return takesCommand && command.parent() != null
          ? "Name one of these: " + String.join(", ", commandsOf(command)) + "."
          : String.valueOf(mistake.getMessage());
    }
    String word = unmatched.getUnmatched().get(0);
    if (unmatched.isUnknownOption()) {
      String option = word.replaceFirst("(?s)=.*", "");
      String nearest = Names.didYouMean(option, command.optionsMap().keySet());
      return "Unknown option "
          + option
          + "."
          + (nearest.isEmpty() && takesCommand ? " Options go after the command." : nearest);
    }
    return takesCommand
        ? unknownCommand(command, word)
        : "One argument too many: " + word + ". Put quotes around one that has spaces.";
  }

  static String unknownCommand(CommandSpec parent, String word) {
    return "Unknown command " + word + "." + Names.didYouMean(word, commandsOf(parent));
  }

  /** Those that help lists. */
  static List<String> commandsOf(CommandSpec parent) {
    return parent.subcommands().values().stream()
        .map(CommandLine::getCommandSpec)
        .filter(command -> !command.usageMessage().hidden())
        .map(CommandSpec::name)
        .toList();
  }
}
