package io.tidecube.benchmarks.flinksql;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/**
 * Runs a bounded streaming job to warm the JVM, then again, and prints the second run's seconds.
 */
public final class FlinkSqlJob {
  private static final long WARM_UP_SECONDS = 30;

  private FlinkSqlJob() {}

  /** Takes a folder for checkpoints, and then statements, of which the last is the INSERT. */
  public static void main(String[] args) throws InterruptedException, ExecutionException {
    TableResult warmUp = submit(args);
    try {
      warmUp.await(WARM_UP_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException warmEnough) {
      warmUp.getJobClient().orElseThrow().cancel().get();
    }
    TableResult timed = submit(args);
    long start = System.nanoTime();
    timed.await();
    System.out.println((System.nanoTime() - start) / 1e9);
    System.exit(0);
  }

  private static TableResult submit(String[] args) {
    Map<String, String> settings = new HashMap<>();
    settings.put("parallelism.default", String.valueOf(Runtime.getRuntime().availableProcessors()));
    settings.put("execution.checkpointing.interval", "5s");
    settings.put("execution.checkpointing.dir", Path.of(args[0]).toUri().toString());
    settings.put("pipeline.object-reuse", "true");
    settings.put("restart-strategy.type", "none");
    settings.put("table.optimizer.agg-phase-strategy", "ONE_PHASE");
    settings.put("table.local-time-zone", "UTC");
    for (String host :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.bind-host",
            "taskmanager.bind-host",
            "taskmanager.host")) {
      settings.put(host, "127.0.0.1");
    }
    TableEnvironment flink = TableEnvironment.create(Configuration.fromMap(settings));
    for (int statement = 1; statement < args.length - 1; statement++) {
      flink.executeSql(args[statement]);
    }
    return flink.executeSql(args[args.length - 1]);
  }
}
