package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import java.util.stream.Stream;

/** What a command line did. */
record Outcome(int exitCode, String out, String err) {
  static Outcome of(
      Map<String, String> environment, String input, boolean interactive, String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Tidecube.run(
            new Terminal(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new PrintWriter(out),
                new PrintWriter(err),
                interactive),
            environment,
            args);
    return new Outcome(exitCode, out.toString(), err.toString());
  }

  /** A client's command, with the option that names its server. */
  static String[] at(String server, String... args) {
    return Stream.concat(Stream.of(args), Stream.of("--server", server)).toArray(String[]::new);
  }

  String succeeded() {
    assertThat(exitCode).as(err).isZero();
    return out;
  }

  String failed() {
    return failedWith(Tidecube.FAILED);
  }

  String failedWith(int expected) {
    assertThat(exitCode).as(out + err).isEqualTo(expected);
    assertThat(err).startsWith("Error: ").doesNotContain("\tat ");
    return err;
  }
}
