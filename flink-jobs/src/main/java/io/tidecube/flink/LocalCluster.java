package io.tidecube.flink;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.configuration.BlobServerOptions;
import org.apache.flink.configuration.ClusterOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RpcOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.dispatcher.MemoryExecutionGraphInfoStore;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.util.FileUtils;

/** A Flink cluster inside this process. Nothing outside the process can give it work. */
final class LocalCluster extends MiniCluster {
  private static final String LOOPBACK = "127.0.0.1";

  /** A slot is only a permit here: tasks share the heap, and use no managed memory. */
  private static final int SLOTS = 2048;

  private static final int MAX_ENDED_JOBS = 256;
  private static final long NETWORK_BYTES_PER_TASK = 64L << 20;

  /**
   * Nothing in one process is lost, but it may stall: in a long collection, or a laptop's sleep.
   */
  private static final Duration PATIENCE = Duration.ofDays(30);

  private LocalCluster(Configuration configuration) {
    super(
        new MiniClusterConfiguration.Builder()
            .setConfiguration(configuration)
            .setNumSlotsPerTaskManager(SLOTS)
            .setCommonBindAddress(LOOPBACK)
            .withRandomPorts()
            .build());
  }

  /** Starts a cluster that keeps its temporary files in a folder, which it empties first. */
  static LocalCluster start(Path scratch, int parallelism) throws Exception {
    FileUtils.deleteDirectory(scratch.toFile());
    String folder = Files.createDirectories(scratch).toAbsolutePath().toString();
    // Flink would split such a name, and create a folder of each half.
    boolean readAsAList = folder.contains(",") || folder.contains(File.pathSeparator);
    MemorySize network =
        new MemorySize(
            Math.min(NETWORK_BYTES_PER_TASK * parallelism, Runtime.getRuntime().maxMemory() / 4));
    LocalCluster cluster =
        new LocalCluster(
            new Configuration()
                .set(
                    CoreOptions.TMP_DIRS,
                    readAsAList ? CoreOptions.TMP_DIRS.defaultValue() : folder)
                .set(ClusterOptions.PROCESS_WORKING_DIR_BASE, folder)
                .set(WebOptions.TMP_DIR, folder)
                .set(RestOptions.ADDRESS, LOOPBACK)
                .set(RestOptions.BIND_ADDRESS, LOOPBACK)
                .set(JobManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
                .set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MemorySize.ZERO)
                .set(TaskManagerOptions.NETWORK_MEMORY_MIN, network)
                .set(TaskManagerOptions.NETWORK_MEMORY_MAX, network)
                .set(TaskManagerOptions.TASK_CANCELLATION_TIMEOUT, Duration.ZERO)
                .set(BlobServerOptions.OFFLOAD_MINSIZE, Integer.MAX_VALUE)
                .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, PATIENCE)
                .set(RpcOptions.ASK_TIMEOUT_DURATION, Duration.ofMinutes(5)));
    cluster.start();
    return cluster;
  }

  /** As Flink's own, but with a closed REST port, and a bound on the ended jobs that it keeps. */
  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    var factory =
        new DefaultDispatcherResourceManagerComponentFactory(
            DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
            StandaloneResourceManagerFactory.getInstance(),
            RoutelessEndpoint.factory());
    var ended = new MemoryExecutionGraphInfoStore(Duration.ZERO, MAX_ENDED_JOBS, null, null);
    return (settings,
        id,
        io,
        rpc,
        leaders,
        blobs,
        beats,
        tokens,
        metrics,
        unbounded,
        queries,
        enrichers,
        fatal) ->
        factory.create(
            settings, id, io, rpc, leaders, blobs, beats, tokens, metrics, ended, queries,
            enrichers, fatal);
  }
}
