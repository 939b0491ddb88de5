package io.tidecube.http;

import io.javalin.http.Context;
import io.tidecube.catalog.Job;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.input.InputOptions;
import io.tidecube.load.LoadJobs;
import io.tidecube.load.SentFiles;
import io.tidecube.load.Upload;
import io.tidecube.segment.Level;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A call whose body is files to load, and whose arguments are therefore all in its query string.
 */
final class FileCall {
  /** The arguments that say how to read a file, and the one that only checks a call. */
  static final List<String> READ_ARGUMENTS =
      List.of(
          "name",
          "format",
          "encoding",
          "separator",
          "header_line",
          "null",
          "decimal_comma",
          "bytes",
          "check");

  final Call arguments;
  final InputOptions options;
  private final Context request;

  /** Takes the arguments that say how to read files and at which times, and the given ones. */
  FileCall(Context request, String... more) {
    this(request, false, more);
  }

  /** A call that sends no files this time may have arguments in its body too. */
  FileCall(Context request, boolean bodyIsArguments, String... more) {
    this.request = request;
    String[] known =
        Stream.of(READ_ARGUMENTS, List.of("from", "to", "wait"), List.of(more))
            .flatMap(List::stream)
            .toArray(String[]::new);
    arguments = bodyIsArguments ? new Call(request, known) : Call.ofQuery(request, known);
    options = optionsOf(arguments, null);
  }

  /** Takes the format to use if the call names none. */
  static InputOptions optionsOf(Call arguments, @Nullable String format) {
    long headerLine = arguments.count("header_line", 0, Integer.MAX_VALUE);
    return InputOptions.of(
        arguments.text("format").orElse(format),
        arguments.text("encoding").orElse(null),
        arguments.text("separator").orElse(null),
        headerLine == 0 ? null : (int) headerLine,
        arguments.text("null").orElse(null),
        arguments.flag("decimal_comma", false));
  }

  /** The job, with a range that does not cut through the cube's grain. */
  Job.Request request(Job.Kind kind, Cube cube) {
    Job.Request job = JobCalls.overRange(arguments, cube, kind, Level.LIVE);
    arguments.text("from").ifPresent(given -> checkOnGrain("from", job.from(), cube));
    arguments.text("to").ifPresent(given -> checkOnGrain("to", job.to(), cube));
    return job;
  }

  private static void checkOnGrain(String name, long micros, Cube cube) {
    Cube.Time time = cube.time();
    long floor = time.grain().floor(micros, time.zone());
    if (floor != micros) {
      throw Call.invalid(
          "%s cuts through a %s, the grain of cube %s. Use %s or %s."
              .formatted(
                  name,
                  time.grain(),
                  cube.name(),
                  ColumnType.instant(floor).atZone(time.zone()).toOffsetDateTime(),
                  ColumnType.instant(time.grain().next(floor, time.zone()))
                      .atZone(time.zone())
                      .toOffsetDateTime()));
    }
  }

  /**
   * Replies at once, and says so, if the caller only wants its arguments checked before it sends
   * files.
   */
  boolean onlyChecked() {
    boolean check = arguments.flag("check", false);
    if (check) {
      Call.discardBody(request);
      HttpApi.reply(request, Call.JSON.createObjectNode());
    }
    return check;
  }

  Upload upload() {
    long announced = Math.max(0, request.req().getContentLengthLong());
    return new Upload(
        request.bodyInputStream(),
        arguments.text("name").orElse(null),
        arguments.count("bytes", announced, Long.MAX_VALUE));
  }

  /** The caller closes them, or passes that on to a job. */
  SentFiles receive(LoadJobs loads) {
    return SentFiles.receive(loads.scratch(), upload());
  }
}
