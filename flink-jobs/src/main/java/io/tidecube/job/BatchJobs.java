package io.tidecube.job;

import io.tidecube.flink.Failures;
import io.tidecube.flink.Flink;
import io.tidecube.flink.SessionCluster;
import io.tidecube.segment.FileSink;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * Runs errands as Flink batch jobs. Flink retries none: whoever holds the lease decides that.
 *
 * @param parallelism the most tasks that a job has
 */
public record BatchJobs(SessionCluster flink, JobServices.Address address, int parallelism) {
  private static final String SUM = "sum";
  private static final long POLL_MILLIS = 250;

  /**
   * Waits for Flink to be up, then for the errands to be done, and gives the sum of their numbers.
   * If this throws, the caller must fence the sink's writer.
   *
   * @param whileWaiting is called a few times a second, and cancels the job by throwing
   */
  public long run(String title, FileSink sink, List<Errand> errands, Runnable whileWaiting)
      throws InterruptedException {
    while (flink.outage().isPresent()) {
      whileWaiting.run();
      Thread.sleep(POLL_MILLIS);
    }
    // Tasks that waited for slots would take those of a stream job that is restarting.
    int tasks = Math.max(1, Math.min(Math.min(parallelism, errands.size()), flink.freeSlots()));
    Flink.Submitted job = flink.submit(graph(SessionCluster.nameOf(title, sink), errands, tasks));
    try {
      while (true) {
        try {
          return (Long) job.ending().get(POLL_MILLIS, TimeUnit.MILLISECONDS).getOrDefault(SUM, 0L);
        } catch (TimeoutException notYet) {
          whileWaiting.run();
        }
      }
    } catch (ExecutionException failure) {
      throw Failures.explain(failure);
    } finally {
      job.cancel().run();
    }
  }

  private StreamGraph graph(String name, List<Errand> errands, int tasks) {
    StreamExecutionEnvironment batch =
        new StreamExecutionEnvironment(
            new Configuration()
                .set(PipelineOptions.NAME, name)
                .set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH)
                .set(CoreOptions.DEFAULT_PARALLELISM, tasks)
                .set(RestartStrategyOptions.RESTART_STRATEGY, "disable"));
    batch
        .fromSequence(0, errands.size() - 1L)
        .setParallelism(tasks)
        .transform("run", Types.LONG, new Runner(address, List.copyOf(errands)))
        .setParallelism(tasks);
    return batch.getStreamGraph();
  }

  /** Runs the errand of each index that it is given. */
  private static final class Runner extends AbstractStreamOperator<Long>
      implements OneInputStreamOperator<Long, Long> {
    private final JobServices.Address address;
    private final List<Errand> errands;

    Runner(JobServices.Address address, List<Errand> errands) {
      this.address = address;
      this.errands = errands;
    }

    @Override
    public void processElement(StreamRecord<Long> index) throws Exception {
      Environment task = getContainingTask().getEnvironment();
      Path scratch = task.getTaskManagerInfo().getTmpWorkingDirectory().toPath();
      try (JobServices services = JobServices.open(address, task)) {
        long number = errands.get(Math.toIntExact(index.getValue())).run(services, scratch);
        getRuntimeContext().getLongCounter(SUM).add(number);
      }
    }
  }
}
