package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidecube.error.TidecubeException;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** One of the commands. It succeeds unless it throws. */
abstract class Subcommand implements Callable<Integer> {
  @Option(names = "--json", order = 101, description = "Print JSON, for scripts.")
  boolean json;

  @Spec private @Nullable CommandSpec command;
  private boolean shown;

  final CommandLine commandLine() {
    return requireNonNull(command).commandLine();
  }

  final Tidecube root() {
    return (Tidecube) requireNonNull(command).root().userObject();
  }

  abstract void run(Terminal terminal) throws InterruptedException;

  /** Prints a reply as JSON if that was asked for, and otherwise in the given way. */
  final void show(Terminal terminal, JsonNode reply, Runnable forPeople) {
    shown = true;
    if (json) {
      terminal.print(reply.toString());
    } else {
      forPeople.run();
    }
  }

  /** For a mistake in the command line that the parser cannot see. */
  final ParameterException misuse(String message) {
    return new ParameterException(commandLine(), message);
  }

  /** Makes a value of options alone, so that its refusal is a mistake in the command line. */
  static <T> T ofOptions(CommandLine command, Supplier<T> value) {
    try {
      return value.get();
    } catch (TidecubeException wrong) {
      throw new ParameterException(command, wrong.getMessage(), wrong);
    }
  }

  @Override
  public final Integer call() throws InterruptedException {
    try {
      run(root().terminal);
      return 0;
    } catch (TidecubeException failure) {
      if (json && !shown) {
        ObjectNode reply = JsonNodeFactory.instance.objectNode();
        reply
            .putObject("error")
            .put("code", failure.code().name().toLowerCase(Locale.ROOT))
            .put("message", failure.getMessage());
        root().terminal.print(reply.toString());
      }
      throw failure;
    }
  }
}
