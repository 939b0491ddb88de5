package io.tidecube.faults;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.broker.Loopback;
import io.tidecube.cli.Tidecube;
import io.tidecube.client.ApiClient;
import io.tidecube.testing.TcpProxy;
import io.tidecube.testing.processes.Child;
import io.tidecube.testing.processes.FlinkCluster;
import io.tidecube.testing.processes.Jvm;
import io.tidecube.testing.processes.KafkaProcess;
import io.tidecube.testing.processes.Ports;
import io.tidecube.testing.processes.PostgresProcess;
import io.tidecube.testing.processes.S3Process;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every process of a Tidecube cluster. The catalog and the store are reached through proxies. */
final class Cluster {
  static final String FILES = "s3://" + S3Process.BUCKET + "/store";

  private static final String CONFIG =
      """
      catalog: {url: "%s"}
      files: {url: "%s", endpoint: "http://127.0.0.1:%s", region: us-east-1, cache: 64MB}
      kafka: {brokers: "%s"}
      flink:
        rest: "http://%s"
        jar: "%s"
        parallelism: %s
        batch_above: 0
        properties: {%s}
      control: {lease: 4s}
      """;

  private static final List<Path> PRODUCT =
      Jvm.classPath().stream().filter(jar -> !jar.endsWith("faults.jar")).toList();

  /** A Tidecube process. */
  record Member(Child process, ApiClient api, String address) {}

  final Disk catalogDisk;
  final Disk storeDisk;
  final Disk localDisk;
  final KafkaProcess kafka;
  final FlinkCluster flink;
  final S3Process s3;
  final PostgresProcess postgres;
  final CatalogProxy catalogProxy;
  final TcpProxy storeProxy;
  final List<Member> controls;
  final Member query;

  private final Deque<AutoCloseable> parts;
  private final Path folder;
  private final String jarToSend;

  /** Adds each part to the top of a stack as it starts, so that the caller can close them all. */
  Cluster(Path folder, Path jobJar, boolean installed, Deque<AutoCloseable> parts)
      throws IOException {
    this.folder = folder;
    jarToSend = installed ? "none" : jobJar.toString();
    this.parts = parts;
    catalogDisk = own(new Disk(folder.resolve("catalog-disk")));
    storeDisk = own(new Disk(folder.resolve("store-disk")));
    localDisk = own(new Disk(folder.resolve("local-disk")));
    kafka = own(new KafkaProcess(folder));
    Map<String, String> settings =
        Map.of(
            "heartbeat.timeout", "5s",
            "taskmanager.load-balance.mode", "SLOTS");
    flink =
        own(
            new FlinkCluster(
                folder,
                flinkHome(),
                2,
                settings,
                S3Process.environment(),
                installed ? List.of(jobJar) : List.of()));
    s3 = own(new S3Process(folder, storeDisk.folder()));
    postgres = own(new PostgresProcess(folder, catalogDisk.folder()));
    catalogProxy = own(new CatalogProxy(postgres.awaitReady().port()));
    storeProxy = own(new TcpProxy(s3.awaitReady().port()));
    configure(2, "");
    controls = List.of(member("control-1", "control"), member("control-2", "control"));
    query = member("query", "query");
    startAll();
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  /** Holds all that Flink stores, but for savepoints. */
  Path flinkHome() {
    return localDisk.folder().resolve("flink");
  }

  Path folder() {
    return folder;
  }

  /** For the processes that start from now on. */
  void configure(int parallelism, String flinkProperties) throws IOException {
    Files.writeString(
        folder.resolve("cluster.yaml"),
        CONFIG.formatted(
            PostgresProcess.url(catalogProxy.port()),
            FILES,
            storeProxy.port(),
            kafka.address(),
            flink.address(),
            jarToSend,
            parallelism,
            flinkProperties));
  }

  private Member member(String name, String role) {
    String address = Loopback.HOST + ":" + Ports.free();
    Path home = localDisk.folder().resolve(name);
    String[] words = {
      Tidecube.class.getName(),
      "serve",
      "--roles",
      role,
      "--config",
      folder.resolve("cluster.yaml").toString(),
      "--data",
      home.resolve("data").toString(),
      "--http-port",
      address.substring(address.indexOf(':') + 1),
      "--pg-port",
      "0"
    };
    ApiClient api = new ApiClient(address);
    Child process =
        new Child(
            name,
            folder,
            () -> Jvm.command(PRODUCT, 768, home.resolve("tmp"), words),
            () -> api.get("cubes").has("cubes"));
    return new Member(own(process.with(S3Process.environment())), api, address);
  }

  List<Child> flinkProcesses() {
    return Stream.concat(Stream.of(flink.jobManager()), flink.taskManagers().stream()).toList();
  }

  List<Child> controlProcesses() {
    return controls.stream().map(Member::process).toList();
  }

  /** Those that use the local disk. */
  List<Child> workers() {
    return Stream.of(flinkProcesses(), controlProcesses(), List.of(query.process))
        .flatMap(List::stream)
        .toList();
  }

  List<Child> processes() {
    return Stream.concat(
            Stream.of(postgres.process(), s3.process(), kafka.process()), workers().stream())
        .toList();
  }

  /** Starts whatever is down, as a service manager would, and waits for it. */
  void startAll() {
    processes().forEach(Child::start);
    processes().forEach(Child::awaitReady);
  }

  /** Rises with each new writer. */
  long epoch() throws SQLException {
    return Long.parseLong(ask("SELECT epoch FROM cubes").orElseThrow());
  }

  /** The lease of the control process that runs ingestion. */
  Optional<String> leadersLease() throws SQLException {
    return ask("SELECT lease FROM seats WHERE duty = 'INGESTION'");
  }

  private Optional<String> ask(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(postgres.url());
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.next() ? Optional.of(rows.getString(1)) : Optional.empty();
    }
  }

  /** Flink's jobs that have not ended. */
  List<JsonNode> jobs() {
    return flink
        .get("/jobs/overview")
        .path("jobs")
        .valueStream()
        .filter(
            job -> !Set.of("FINISHED", "FAILED", "CANCELED").contains(job.path("state").asText()))
        .toList();
  }

  /** The details of the ingestion job, if Flink runs that of the present epoch and no other. */
  Optional<JsonNode> ingestionJob() throws SQLException {
    List<JsonNode> streams =
        jobs().stream()
            .filter(job -> job.path("name").asText().startsWith("events, epoch "))
            .toList();
    String epoch = "epoch " + epoch() + " ";
    return streams.stream()
        .filter(job -> streams.size() == 1 && job.path("name").asText().contains(epoch))
        .findAny()
        .map(job -> flink.get("/jobs/" + job.path("jid").asText()))
        .filter(job -> job.path("state").asText().equals("RUNNING"));
  }

  /** Runs the tidecube command against a control process. */
  String command(List<String> words) {
    List<String> line = new ArrayList<>(List.of(Tidecube.class.getName()));
    line.addAll(words);
    line.addAll(List.of("--server", controls.get(0).address));
    return Child.run(
        Jvm.command(PRODUCT, 128, folder.resolve("tmp"), line.toArray(String[]::new))
            .toArray(String[]::new));
  }
}
