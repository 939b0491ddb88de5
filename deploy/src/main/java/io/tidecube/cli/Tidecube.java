package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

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
      "  tidecube sql 'SELECT COUNT(*) FROM clicks'",
      "  tidecube help backfill",
      "%nExit codes: 0 success, 1 failure, 2 a wrong command line, 3 no server or brokers."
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
          VerifyCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          UserCommands.class,
          CompletionCommand.class,
          CompletionCommand.Suggest.class,
          HelpCommand.class);

  static final int FAILED = 1;
  static final int MISUSED = 2;
  static final int UNAVAILABLE = 3;

  final Terminal terminal;
  final Map<String, String> environment;

  Tidecube(Terminal terminal, Map<String, String> environment) {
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
                Terminal.attended(),
                Terminal.errorsAreWatched()),
            System.getenv(),
            args));
  }

  static int run(Terminal terminal, Map<String, String> environment, String... args) {
    CommandLine commands =
        parser(new Tidecube(terminal, environment), args.length == 0 ? "" : args[0])
            .setOut(terminal.out())
            .setErr(terminal.err())
            .setParameterExceptionHandler((mistake, unused) -> misused(terminal, mistake))
            .setExecutionExceptionHandler(
                (failure, unusedCommand, unusedArgs) -> failed(terminal, failure));
    int exitCode = commands.execute(args.length == 0 ? new String[] {"--help"} : unambiguous(args));
    // A full disk or a closed pipe must not pass for a whole result.
    return terminal.out().checkError() && exitCode == 0 ? FAILED : exitCode;
  }

  /** SQL that starts with a comment is not an option. */
  private static String[] unambiguous(String[] args) {
    return Stream.of(args)
        .map(word -> word.startsWith("-- ") && args[0].equals("sql") ? " " + word : word)
        .toArray(String[]::new);
  }

  /** Modelling all commands takes longer than running one, so a named one is modelled alone. */
  static CommandLine parser(Tidecube root, String firstWord) {
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type.getAnnotation(Command.class).name().equals(firstWord))
            .toList();
    CommandLine parser = new CommandLine(root);
    (named.isEmpty() ? COMMANDS : named).forEach(parser::addSubcommand);
    return parser.setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
  }

  private static int misused(Terminal terminal, ParameterException mistake) {
    terminal.say("Error: " + Misuse.explain(mistake));
    terminal.say("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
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
    if (failure instanceof InvalidPathException path) {
      terminal.say(
          "Error: " + path.getInput() + " cannot be a file's name here: " + path.getReason() + ".");
      return FAILED;
    }
    terminal.say("Error: This is a fault in Tidecube. Please report it, with these lines.");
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
