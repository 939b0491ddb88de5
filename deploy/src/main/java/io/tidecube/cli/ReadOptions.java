package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import io.tidecube.input.InputOptions;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say how to read users' files. */
final class ReadOptions {
  @Option(
      names = "--format",
      paramLabel = "json|csv",
      order = 20,
      description = "Default: by the file's name or first line.")
  @Nullable String format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      order = 21,
      description = "Default: by the byte-order mark, or else UTF-8.")
  @Nullable String encoding;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      order = 22,
      description = "CSV: a character, or tab. Default: comma, semicolon, tab or |, as found.")
  @Nullable String separator;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      order = 23,
      description = "CSV: the line that names the columns. Default: as found.")
  @Nullable Integer headerLine;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      order = 24,
      description = "CSV: a value that means NULL, as an empty field does.")
  @Nullable String nullText;

  @Option(
      names = "--decimal-comma",
      order = 25,
      description = "CSV: numbers are written as 1.234,5.")
  boolean decimalComma;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  InputOptions options() {
    return Subcommand.ofOptions(
        requireNonNull(command).commandLine(),
        () -> InputOptions.of(format, encoding, separator, headerLine, nullText, decimalComma));
  }

  /** As the HTTP API names them. */
  Map<String, @Nullable Object> arguments() {
    Map<String, @Nullable Object> arguments = new HashMap<>();
    arguments.put("format", options().format() == null ? null : format);
    arguments.put("encoding", encoding);
    arguments.put("separator", separator);
    arguments.put("header_line", headerLine);
    arguments.put("null", nullText);
    arguments.put("decimal_comma", decimalComma);
    return arguments;
  }
}
