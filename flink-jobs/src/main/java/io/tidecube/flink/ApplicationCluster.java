package io.tidecube.flink;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.configuration.HighAvailabilityOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** The cluster whose JobManager is running this program's main method. */
public final class ApplicationCluster implements Flink {
  private final StreamExecutionEnvironment context =
      StreamExecutionEnvironment.getExecutionEnvironment();

  /** Call it on the thread of the main method. */
  public ApplicationCluster() {
    if (!context.getConfiguration().get(HighAvailabilityOptions.HA_MODE).equalsIgnoreCase("none")) {
      throw new TidecubeException(
          ErrorCode.NOT_SUPPORTED,
          "With high availability, Flink lets an application start only one job. Remove high-availability.type: the catalog holds all that a restart needs.");
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Cancelling fails only if the job has ended.
  public synchronized Submitted submit(StreamGraph job) throws Exception {
    JobClient client = context.executeAsync(job);
    return new Submitted(
        client.getJobExecutionResult().thenApply(JobExecutionResult::getAllAccumulatorResults),
        () -> client.cancel(),
        () -> false);
  }

  /** Its jobs end with its JobManager. */
  @Override
  public void stop() {}
}
