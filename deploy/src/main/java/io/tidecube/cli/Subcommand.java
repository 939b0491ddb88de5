package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** One of the commands. It succeeds unless it throws. */
abstract class Subcommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec command;

  final CommandLine commandLine() {
    return requireNonNull(command).commandLine();
  }

  final Tidecube root() {
    return (Tidecube) requireNonNull(command).root().userObject();
  }

  abstract void run(Terminal terminal) throws InterruptedException;

  @Override
  public final Integer call() throws InterruptedException {
    run(root().terminal);
    return 0;
  }
}
