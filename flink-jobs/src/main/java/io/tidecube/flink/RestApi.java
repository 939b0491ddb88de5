package io.tidecube.flink;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.messages.webmonitor.JobDetails;
import org.apache.flink.runtime.rest.FileUpload;
import org.apache.flink.runtime.rest.RestClient;
import org.apache.flink.runtime.rest.messages.ClusterOverviewHeaders;
import org.apache.flink.runtime.rest.messages.EmptyMessageParameters;
import org.apache.flink.runtime.rest.messages.EmptyRequestBody;
import org.apache.flink.runtime.rest.messages.JobCancellationHeaders;
import org.apache.flink.runtime.rest.messages.JobCancellationMessageParameters;
import org.apache.flink.runtime.rest.messages.JobMessageParameters;
import org.apache.flink.runtime.rest.messages.JobsOverviewHeaders;
import org.apache.flink.runtime.rest.messages.TerminationModeQueryParameter.TerminationMode;
import org.apache.flink.runtime.rest.messages.job.JobExecutionResultHeaders;
import org.apache.flink.runtime.rest.messages.job.JobSubmitHeaders;
import org.apache.flink.runtime.rest.messages.job.JobSubmitRequestBody;
import org.apache.flink.runtime.rest.util.RestClientException;
import org.apache.flink.runtime.rest.util.RestConstants;
import org.apache.flink.util.ConfigurationException;
import org.apache.flink.util.InstantiationUtil;

/** The calls to a JobManager. None is retried, and each has a time limit. */
final class RestApi {
  private static final Duration LIMIT = Duration.ofSeconds(10);
  private static final Duration UPLOAD_LIMIT = Duration.ofMinutes(2);
  private static final int NOT_FOUND = 404;

  private final RestClient client;
  private final String host;
  private final int port;

  RestApi(URI address, Configuration settings) {
    try {
      URL url = address.toURL();
      host = url.getHost();
      port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
      client = RestClient.forUrl(settings, Runnable::run, url);
    } catch (MalformedURLException | ConfigurationException invalid) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "Flink's client refuses flink.rest or flink.properties: " + invalid.getMessage() + ".",
          invalid);
    }
  }

  /** Every job, ended ones too. One whose master is slow to answer may be missing. */
  Collection<JobDetails> jobs() throws IOException, InterruptedException {
    return await(client.sendRequest(host, port, JobsOverviewHeaders.getInstance()), LIMIT)
        .getJobs();
  }

  int freeSlots() throws IOException, InterruptedException {
    return await(client.sendRequest(host, port, ClusterOverviewHeaders.getInstance()), LIMIT)
        .getNumSlotsAvailable();
  }

  void submit(JobGraph job, List<Path> jars) throws IOException, InterruptedException {
    Path graph = Files.createTempFile("tidecube-job", ".bin");
    try {
      Files.write(graph, InstantiationUtil.serializeObject(job));
      List<FileUpload> files = new ArrayList<>();
      files.add(new FileUpload(graph, RestConstants.CONTENT_TYPE_BINARY));
      jars.forEach(jar -> files.add(new FileUpload(jar, RestConstants.CONTENT_TYPE_JAR)));
      await(
          client.sendRequest(
              host,
              port,
              JobSubmitHeaders.getInstance(),
              EmptyMessageParameters.getInstance(),
              new JobSubmitRequestBody(
                  graph.getFileName().toString(),
                  jars.stream().map(jar -> jar.getFileName().toString()).toList(),
                  List.of()),
              files),
          UPLOAD_LIMIT);
    } finally {
      Files.delete(graph);
    }
  }

  /**
   * Empty while the job has not ended.
   *
   * @throws FileNotFoundException if the JobManager knows no such job
   */
  Optional<JobResult> resultOf(JobID job) throws IOException, InterruptedException {
    JobMessageParameters parameters = new JobMessageParameters();
    parameters.jobPathParameter.resolve(job);
    return Optional.ofNullable(
        await(
                client.sendRequest(
                    host,
                    port,
                    JobExecutionResultHeaders.getInstance(),
                    parameters,
                    EmptyRequestBody.getInstance()),
                LIMIT)
            .getJobExecutionResult());
  }

  void cancel(JobID job) throws IOException, InterruptedException {
    await(
        client.sendRequest(
            host,
            port,
            JobCancellationHeaders.getInstance(),
            new JobCancellationMessageParameters()
                .resolveJobId(job)
                .resolveTerminationMode(TerminationMode.CANCEL),
            EmptyRequestBody.getInstance()),
        LIMIT);
  }

  private static <T> T await(CompletableFuture<T> reply, Duration limit)
      throws IOException, InterruptedException {
    try {
      return reply.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException slow) {
      throw new IOException("no reply in " + limit.toSeconds() + " s");
    } catch (ExecutionException failure) {
      Throwable cause = failure.getCause();
      if (cause instanceof RestClientException refusal
          && refusal.getHttpResponseStatus().code() == NOT_FOUND) {
        throw new FileNotFoundException("status " + NOT_FOUND);
      }
      throw new IOException(summaryOf(Failures.rootOf(failure)));
    }
  }

  /** Flink replies with whole stack traces, whose last cause says the most. */
  private static String summaryOf(Throwable failure) {
    List<String> lines =
        Objects.toString(failure.getMessage(), failure.toString()).lines().toList();
    return lines.stream()
        .filter(line -> line.startsWith("Caused by: "))
        .reduce((earlier, later) -> later)
        .orElse(lines.isEmpty() ? failure.toString() : lines.get(0));
  }

  void close() {
    client.shutdown(Duration.ofSeconds(1));
  }
}
