package io.tidecube.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Holds every command, present and future, to the same standard. None of this needs a server. */
class HelpTest {
  private static final Pattern WORD = Pattern.compile("'[^']*'|\"[^\"]*\"|\\S+");

  private static CommandLine parser() {
    PrintWriter unused = new PrintWriter(new StringWriter());
    return Tidecube.parser(
        new Tidecube(
            new Terminal(InputStream.nullInputStream(), unused, unused, false, false), Map.of()),
        "");
  }

  private static Stream<CommandSpec> below(CommandLine parent) {
    return parent.getSubcommands().values().stream()
        .flatMap(each -> Stream.concat(Stream.of(each.getCommandSpec()), below(each)));
  }

  private static Outcome run(String... args) {
    return Outcome.of(Map.of(), "", false, args);
  }

  @Test
  void everyCommandDescribesItsArgumentsAndTakesJson() {
    assertThat(below(parser()))
        .hasSizeGreaterThan(30)
        .allSatisfy(
            command -> {
              assertThat(command.args())
                  .as(command.qualifiedName())
                  .allMatch(argument -> !String.join("", argument.description()).isBlank());
              if (command.subcommands().isEmpty()) {
                assertThat(command.optionsMap()).as(command.qualifiedName()).containsKey("--json");
              }
            });
  }

  @Test
  void everyCommandHasExamplesOfItsOwnThatParse() {
    for (CommandSpec command : below(parser()).toList()) {
      List<String> examples =
          Stream.of(command.usageMessage().footer())
              .filter(line -> line.contains(command.qualifiedName()))
              .toList();
      assertThat(examples).as(command.qualifiedName()).isNotEmpty();
      for (String example : examples) {
        String[] words =
            WORD.matcher(
                    example
                        .substring(example.indexOf(command.qualifiedName()))
                        .replaceFirst("\\)\" .*", ""))
                .results()
                .map(MatchResult::group)
                .takeWhile(word -> !word.matches("[<>|#&].*"))
                .skip(1)
                .toArray(String[]::new);
        assertThat(parser().parseArgs(words).errors()).as(example).isEmpty();
      }
    }
  }

  @Test
  void theManualNamesEveryCommand() throws IOException {
    String manual = Files.readString(Path.of("../docs/commands.md"));
    assertThat(Misuse.commandsOf(parser().getCommandSpec()))
        .allSatisfy(command -> assertThat(manual).containsPattern("`" + command + "[ `]"));
  }

  @Test
  void helpReachesNestedCommands() {
    assertThat(run("help", "user", "add").succeeded())
        .isEqualTo(run("user", "add", "--help").succeeded())
        .contains("--role", "Examples:");
    assertThat(run().succeeded()).contains("backfill", "Exit codes").doesNotContain("suggest");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stauts                      | Did you mean status?
          help stauts                 | Did you mean status?
          user ad ann                 | Did you mean add?
          user                        | list, add
          sql --formt=csv             | Did you mean --format?
          --server x status           | Options go after the command
          sql SELECT 1                | Put quotes around
          drop                        | NAME
          init                        | Name a file
          init a.csv --encoding morse | There is no encoding morse
          completion fish             | BASH, ZSH
          jobs --follow 1 --cancel 1  | not both
          status --server ftp://      | not a server's address
          """)
  void explainsAWrongCommandLine(String line, String advice) {
    assertThat(run(line.split(" ", -1)).failedWith(Tidecube.MISUSED)).contains(advice, "--help");
  }

  @ParameterizedTest
  @CsvSource({
    "--query-seconds=111, at most 110 s",
    "--query-rows=0, above 0",
    "--cache-mb=-1, must be 0 or more",
    "--tls-key=key.pem, both --tls-cert",
    "--kafka=nowhere, HOST:PORT",
    "--kafka-config=client.properties, Name them with --kafka",
    "--pg-port=65536, from 0 to 65535",
    "--http-port=-1, from 0 to 65535"
  })
  void serveRefusesAWrongOptionBeforeItTouchesAnything(
      String option, String advice, @TempDir Path folder) {
    List<String> line =
        new ArrayList<>(List.of("serve", "--data=" + folder.resolve("data"), option));
    Stream.of("--http-port=", "--pg-port=", "--kafka-port=")
        .filter(port -> !option.startsWith(port))
        .forEach(port -> line.add(port + 0));
    assertThat(run(line.toArray(String[]::new)).failedWith(Tidecube.MISUSED)).contains(advice);
    assertThat(folder).isEmptyDirectory();
  }

  /** The stand-in for tidecube answers with the words that it was given. */
  @Test
  void theBashScriptPassesWordsOnWithoutExpandingThem(@TempDir Path folder) throws Exception {
    String script =
        run("completion", "bash").succeeded()
            + """
            tidecube() { printf '%s\\n' "$@"; }
            COMP_LINE='tidecube status $(>made) --server a:1 * '
            COMP_POINT=${#COMP_LINE}
            _tidecube tidecube
            printf '[%s]' "${COMPREPLY[@]}"
            """;
    Process bash = new ProcessBuilder("bash", "-c", script).directory(folder.toFile()).start();
    assertThat(bash.getInputStream())
        .hasContent("[suggest][--][status][$(>made)][--server][a:1][*][]");
    assertThat(folder).isEmptyDirectory();
  }
}
