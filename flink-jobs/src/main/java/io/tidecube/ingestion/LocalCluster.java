package io.tidecube.ingestion;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.java.tuple.Tuple2;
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
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;
import org.apache.flink.util.FileUtils;

/** A Flink cluster inside this process. Nothing outside the process can give it work. */
final class LocalCluster extends MiniCluster {
  private static final String LOOPBACK = "127.0.0.1";

  /** A slot is only a permit here: tasks share the heap, and use no managed memory. */
  private static final int SLOTS = 2048;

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
    MemorySize network =
        new MemorySize(
            Math.min(NETWORK_BYTES_PER_TASK * parallelism, Runtime.getRuntime().maxMemory() / 4));
    LocalCluster cluster =
        new LocalCluster(
            new Configuration()
                .set(CoreOptions.TMP_DIRS, folder)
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

  /** Runs a job. The future gives the cause of its failure, or nothing if it was cancelled. */
  CompletableFuture<Optional<Throwable>> run(JobGraph job)
      throws ExecutionException, InterruptedException {
    JobID id = submitJob(job).get().getJobID();
    return requestJobResult(id)
        .thenApply(JobResult::getSerializedThrowable)
        .thenApply(
            cause -> cause.map(thrown -> thrown.deserializeError(getClass().getClassLoader())));
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        withoutRoutes());
  }

  /** Flink insists on a REST port. Its routes would let any local user run code as the server. */
  private static RestEndpointFactory<DispatcherGateway> withoutRoutes() {
    return (settings, dispatcher, resources, blobs, executor, metrics, election, fatal) -> {
      RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(settings);
      return new WebMonitorEndpoint<>(
          dispatcher,
          settings,
          rest,
          resources,
          blobs,
          executor,
          metrics,
          election,
          RestEndpointFactory.createExecutionGraphCache(rest),
          fatal) {
        @Override
        protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
            CompletableFuture<String> address) {
          return new ArrayList<>();
        }
      };
    };
  }
}
