package io.tidecube.cli;

import io.tidecube.files.S3Access;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that say how to reach files in S3. The credentials are the user's, from AWS's own
 * settings.
 */
final class S3Options {
  @Option(
      names = "--s3-endpoint",
      paramLabel = "URL",
      order = 30,
      description = "For s3:// files: a server other than AWS's. Default: $AWS_ENDPOINT_URL.")
  @Nullable String endpoint;

  @Option(
      names = "--s3-instance-credentials",
      order = 31,
      description =
          "For s3:// files: use this machine's or container's role, failing other credentials.")
  boolean instanceCredentials;

  S3Access access(Map<String, String> environment) {
    String server =
        Stream.of(
                endpoint,
                environment.get("AWS_ENDPOINT_URL_S3"),
                environment.get("AWS_ENDPOINT_URL"))
            .filter(given -> given != null && !given.isBlank())
            .findFirst()
            .orElse(null);
    return new S3Access(server, null, server != null, null, instanceCredentials);
  }
}
