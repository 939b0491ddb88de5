package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParentCommand;

/** One of the commands. It succeeds unless it throws. */
abstract class Subcommand implements Callable<Integer> {
  @ParentCommand private @Nullable Tidecube parent;

  abstract void run(Terminal terminal) throws InterruptedException;

  @Override
  public final Integer call() throws InterruptedException {
    run(requireNonNull(parent).terminal);
    return 0;
  }
}
