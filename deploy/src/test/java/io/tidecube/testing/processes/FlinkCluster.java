package io.tidecube.testing.processes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tidecube.broker.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/**
 * A standalone session cluster with no high availability. Its class path holds Flink and the
 * libraries of Flink's distribution, and nothing of Tidecube's.
 */
public final class FlinkCluster implements AutoCloseable {
  public static final int SLOTS_PER_TASK_MANAGER = 8;

  private static final Pattern DISTRIBUTION =
      Pattern.compile(
          "(flink-(?!jobs)[a-z0-9-]+|kryo|minlog|reflectasm|objenesis|javassist|snappy-java|lz4-java"
              + "|commons-(lang3|text|io|cli|collections|compress|math3)|async-profiler|jsr305"
              + "|snakeyaml-engine|slf4j-(api|simple))-\\d.*\\.jar");

  private static final String SETTINGS =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.cpu.cores: 2
      taskmanager.memory.task.heap.size: 640m
      taskmanager.memory.task.off-heap.size: 64m
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.network.min: 64m
      taskmanager.memory.network.max: 64m
      taskmanager.memory.managed.size: 16m
      taskmanager.memory.jvm-metaspace.size: 512m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      taskmanager.registration.timeout: 1d
      heartbeat.interval: 500ms
      heartbeat.timeout: 30s
      cluster.registration.max-timeout: 2s
      cluster.registration.error-delay: 500ms
      cluster.registration.refused-registration-delay: 500ms
      web.refresh-interval: 100ms
      security.delegation.tokens.enabled: false
      """;

  private final HttpClient http = HttpClient.newHttpClient();
  private final int restPort = Ports.free();
  private final int rpcPort = Ports.free();
  private final Map<String, String> ids = new ConcurrentHashMap<>();
  private final Path logs;
  private final Path home;
  private final List<Path> lib;
  private final Map<String, String> overrides;
  private final Child jobManager;
  private final List<Child> taskManagers;

  /** Returns at once: see {@link #awaitReady}. */
  public FlinkCluster(Path folder, int taskManagers) {
    this(folder, folder.resolve("flink"), taskManagers, Map.of(), Map.of(), List.of());
  }

  /**
   * Returns at once too.
   *
   * @param home the folder for all that Flink stores
   * @param overrides Flink's settings
   * @param environment variables of every process, such as {@link S3Process#environment}
   * @param lib more jars for its class path
   */
  public FlinkCluster(
      Path logs,
      Path home,
      int taskManagers,
      Map<String, String> overrides,
      Map<String, String> environment,
      List<Path> lib) {
    this.lib = lib;
    this.logs = logs;
    this.home = home.toAbsolutePath();
    this.overrides = overrides;
    this.jobManager =
        member(
                "jobmanager",
                "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
                () -> get("/overview").has("slots-total"))
            .with(environment)
            .start();
    this.taskManagers =
        IntStream.rangeClosed(1, taskManagers)
            .mapToObj(number -> newTaskManager("taskmanager-" + number).with(environment).start())
            .toList();
  }

  private Child newTaskManager(String name) {
    return member(
        name,
        "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
        () ->
            get("/taskmanagers").findValuesAsText("id").stream()
                .anyMatch(id -> id.equals(idOf(name))));
  }

  /** What Flink calls the present run of the TaskManager of a name. */
  public String idOf(String name) {
    return ids.get(name);
  }

  private Child member(String name, String main, Callable<Boolean> ready) {
    return new Child(name, logs, () -> command(name, main), ready);
  }

  private List<String> command(String name, String main) {
    Path own = home.resolve(name);
    ids.put(name, name + "-" + UUID.randomUUID().toString().substring(0, 8));
    Map<String, String> settings = new TreeMap<>();
    SETTINGS
        .lines()
        .map(line -> line.split(": ", 2))
        .forEach(pair -> settings.put(pair[0], pair[1]));
    settings.put("jobmanager.rpc.port", String.valueOf(rpcPort));
    settings.put("rest.port", String.valueOf(restPort));
    settings.put("taskmanager.numberOfTaskSlots", String.valueOf(SLOTS_PER_TASK_MANAGER));
    settings.put("taskmanager.resource-id", idOf(name));
    settings.putAll(overrides);
    try {
      // What a killed process left would pile up.
      FileUtils.deleteDirectory(own.toFile());
      Files.write(
          Files.createDirectories(own).resolve("config.yaml"),
          settings.entrySet().stream().map(set -> set.getKey() + ": " + set.getValue()).toList());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    List<Path> jars =
        Stream.concat(
                lib.stream(),
                Jvm.classPath().stream()
                    .filter(jar -> DISTRIBUTION.matcher(jar.getFileName().toString()).matches()))
            .toList();
    return Jvm.command(jars, 768, own.resolve("tmp"), main, "--configDir", own.toString());
  }

  public FlinkCluster awaitReady() {
    jobManager.awaitReady();
    taskManagers.forEach(Child::awaitReady);
    return this;
  }

  /** The HOST:PORT of the REST API. */
  public String address() {
    return Loopback.HOST + ":" + restPort;
  }

  public Child jobManager() {
    return jobManager;
  }

  public List<Child> taskManagers() {
    return taskManagers;
  }

  /** Reads a path of the REST API, such as /jobs/overview. */
  public JsonNode get(String path) {
    return send("GET", path, "");
  }

  public JsonNode send(String method, String path, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://" + address() + path))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(Duration.ofMinutes(1))
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    String reply = http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join().body();
    try {
      return new ObjectMapper().readTree(reply);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public void close() {
    taskManagers.forEach(Child::kill);
    jobManager.kill();
  }
}
