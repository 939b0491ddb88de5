package io.tidecube.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that starts a job on files, which it sends to the server. */
abstract class FileCommand extends JobCommands.Starter {
  @Option(
      names = "--from",
      paramLabel = "TIME",
      order = 1,
      description = "Only events from this date or time on, in the cube's zone.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "TIME",
      order = 2,
      description = "Only events before this date or time.")
  @Nullable String to;

  @Mixin ReadOptions reading = new ReadOptions();
  @Mixin S3Options s3 = new S3Options();

  /** Has the arguments checked, then sends the files, and gives the job as it was queued. */
  JsonNode send(
      Terminal terminal,
      String call,
      List<String> names,
      Map<String, ? extends @Nullable Object> more) {
    try (FileSet files = new FileSet(() -> s3.access(root().environment))) {
      names.forEach(files::add);
      return send(terminal, call, files, more);
    }
  }

  private JsonNode send(
      Terminal terminal, String call, FileSet files, Map<String, ? extends @Nullable Object> more) {
    Map<String, @Nullable Object> arguments = reading.arguments();
    arguments.putAll(more);
    arguments.put("from", from);
    arguments.put("to", to);
    arguments.put("bytes", files.bytes());
    String path = cubePath(cube) + "/" + call + "?" + ApiClient.query(arguments);
    api().post(path + "&check=true", Map.of());
    try (Progress progress = new Progress(terminal)) {
      return api()
          .upload(
              path,
              "application/x-tar",
              out -> files.writeTo(out, share -> progress.show("Sending", share)));
    }
  }
}
