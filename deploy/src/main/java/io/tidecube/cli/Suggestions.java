package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What the last word of a command line could become. A value's label in the help says its kind. */
final class Suggestions {
  /** Stands for the names of files, which the shell knows best. */
  private static final String FILES = ":files";

  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final Map<String, String> environment;
  private final String last;
  private CommandSpec command;
  private int position;

  /** The option whose value comes next. */
  private @Nullable OptionSpec open;

  private @Nullable String server;

  Suggestions(Tidecube root, List<String> words) {
    environment = root.environment;
    last = words.get(words.size() - 1);
    String first = words.size() == 1 || words.get(0).equals("help") ? "" : words.get(0);
    command = Tidecube.parser(root, first).getCommandSpec();
    words.subList(0, words.size() - 1).forEach(this::pass);
  }

  private void pass(String word) {
    CommandLine below = command.subcommands().get(word);
    if (open != null) {
      server = open.longestName().equals("--server") ? word : server;
      open = null;
    } else if (word.startsWith("--")) {
      String[] parts = word.split("=", 2);
      OptionSpec option = command.findOption(parts[0]);
      open = option != null && option.arity().min() > 0 ? option : null;
      if (open != null && parts.length == 2) {
        pass(parts[1]);
      }
    } else if (below == null) {
      position++;
    } else if (!word.equals("help")) {
      command = below.getCommandSpec();
    }
  }

  List<String> list() {
    if (open != null) {
      return values(open, "");
    }
    if (last.startsWith("-") && last.contains("=")) {
      String name = last.substring(0, last.indexOf('='));
      OptionSpec option = command.findOption(name);
      return option == null ? List.of() : values(option, name + "=");
    }
    if (last.startsWith("-")) {
      return fitting(
          command.options().stream().filter(each -> !each.hidden()).map(OptionSpec::longestName));
    }
    if (!command.subcommands().isEmpty()) {
      return position > 0 ? List.of() : fitting(Misuse.commandsOf(command).stream());
    }
    return command.positionalParameters().stream()
        .filter(parameter -> parameter.index().contains(position))
        .findFirst()
        .map(parameter -> values(parameter, ""))
        .orElse(List.of());
  }

  private List<String> values(ArgSpec argument, String prefix) {
    String label = argument.paramLabel();
    if (label.matches("FILES?|DIR")) {
      return List.of(FILES);
    }
    Stream<String> values =
        switch (label) {
          case "CUBE" -> ask("name", "cubes");
          case "LOOKUP" -> ask("name", "lookups");
          case "NAME" -> argument.isPositional() ? ask("name", "cubes", "lookups") : Stream.empty();
          case "TOPIC" -> ask("topic", "cubes");
          case "USER" -> ask("name", "users");
          case "ZONE" -> ZoneId.getAvailableZoneIds().stream().sorted();
          default ->
              argument.type().isEnum()
                  ? Stream.of(argument.type().getEnumConstants())
                      .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                  : label.contains("|") ? Stream.of(label.split("\\|", -1)) : Stream.empty();
        };
    return fitting(values.map(value -> prefix + value));
  }

  private List<String> fitting(Stream<String> words) {
    return words.filter(word -> word.startsWith(last)).distinct().toList();
  }

  /** A server that is away, slow or unwilling has no names. None needs quotes in a shell. */
  private Stream<String> ask(String member, String... lists) {
    return CompletableFuture.supplyAsync(
        () ->
            Stream.of(lists)
                .flatMap(
                    list ->
                        ClientCommand.api(server, environment).get(list).path(list).valueStream())
                .map(each -> each.path(member))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .filter(name -> name.matches("\\w[\\w.@-]*"))
                .toList())
        .completeOnTimeout(List.of(), PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(refused -> List.of())
        .join()
        .stream();
  }
}
