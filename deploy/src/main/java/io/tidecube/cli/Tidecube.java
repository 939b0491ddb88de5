package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/**
 * The entry point: parses a command line, runs it, and turns failures into messages and exit codes.
 */
@Command(
    name = "tidecube",
    description = "A streaming cube service: Kafka events in, exact SQL answers out.",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Tidecube.Version.class,
    sortOptions = false,
    usageHelpWidth = 100,
    footerHeading = "%nExamples:%n",
    footer = {
      "  tidecube demo",
      "  tidecube serve",
      "  tidecube apply clicks.yaml",
      "  tidecube produce clicks events.jsonl",
      "  tidecube sql 'SELECT COUNT(*) FROM clicks'"
    })
public final class Tidecube {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          ServeCommand.class,
          InitCommand.class,
          CubeCommands.Apply.class,
          CubeCommands.Drop.class,
          CubeCommands.Pause.class,
          CubeCommands.Resume.class,
          LookupCommands.Load.class,
          LookupCommands.Listing.class,
          ProduceCommand.class,
          BackfillCommand.class,
          RefreshCommand.class,
          SqlCommand.class,
          ReportCommands.Status.class,
          ReportCommands.Segments.class,
          ReportCommands.Rejects.class,
          LedgerCommand.class,
          JobCommands.Compact.class,
          JobCommands.Optimize.class,
          JobCommands.Jobs.class,
          QueriesCommand.class,
          UserCommands.class,
          CommandLine.HelpCommand.class);

  static final int FAILED = 1;
  static final int MISUSED = 2;
  static final int UNAVAILABLE = 3;

  final Terminal terminal;
  final Map<String, String> environment;

  private Tidecube(Terminal terminal, Map<String, String> environment) {
    this.terminal = terminal;
    this.environment = environment;
  }

  public static void main(String[] args) {
    // Looking for Groovy would open every jar.
    System.setProperty("picocli.disable.closures", "true");
    System.exit(
        run(
            new Terminal(
                System.in,
                new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8),
                new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                Terminal.attended()),
            System.getenv(),
            args));
  }

  static int run(Terminal terminal, Map<String, String> environment, String... args) {
    CommandLine commands =
        parser(new Tidecube(terminal, environment), args.length == 0 ? "" : args[0])
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler((mistake, unused) -> misused(terminal, mistake))
            .setExecutionExceptionHandler(
                (failure, unusedCommand, unusedArgs) -> failed(terminal, failure));
    int exitCode = commands.execute(args.length == 0 ? new String[] {"--help"} : args);
    // A full disk or a closed pipe must not pass for a whole result.
    return terminal.out().checkError() && exitCode == 0 ? FAILED : exitCode;
  }

  /** Modelling all commands takes longer than running one, so a named one is modelled alone. */
  static CommandLine parser(Tidecube root, String firstWord) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type != CommandLine.HelpCommand.class)
            .filter(type -> type.getAnnotation(Command.class).name().equals(firstWord))
            .toList();
    CommandLine parser = new CommandLine(root);
    (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
    return parser;
  }

  private static int misused(Terminal terminal, ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String message = String.valueOf(mistake.getMessage());
    if (mistake instanceof UnmatchedArgumentException unmatched) {
      String word = unmatched.getUnmatched().get(0);
      if (unmatched.isUnknownOption()) {
        message =
            "Unknown option "
                + word
                + "."
                + Names.didYouMean(word, command.getCommandSpec().optionsMap().keySet());
      } else if (command.getParent() == null) {
        message =
            "Unknown command "
                + word
                + "."
                + Names.didYouMean(word, command.getSubcommands().keySet());
      }
    }
    terminal.say("Error: " + message);
    terminal.say("See '" + command.getCommandSpec().qualifiedName() + " --help'.");
    return MISUSED;
  }

  private static int failed(Terminal terminal, Exception failure) {
    if (failure instanceof TidecubeException known) {
      terminal.error(known);
      if (known.code() == ErrorCode.UNAUTHENTICATED) {
        terminal.say("Set TIDECUBE_TOKEN, or TIDECUBE_USER and TIDECUBE_PASSWORD.");
      }
      return known.code() == ErrorCode.UNAVAILABLE ? UNAVAILABLE : FAILED;
    }
    failure.printStackTrace(terminal.err());
    return FAILED;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "Tidecube "
            + Objects.requireNonNullElse(
                Tidecube.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
