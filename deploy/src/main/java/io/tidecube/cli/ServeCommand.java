package io.tidecube.cli;

import io.tidecube.access.Tls;
import io.tidecube.cluster.ClusterConfig;
import io.tidecube.http.ServerRole;
import io.tidecube.server.Exposure;
import io.tidecube.server.Server;
import io.tidecube.server.ServerOptions;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run every role in one process, or some in a cluster, until Ctrl-C.",
    footer = {
      "  tidecube serve --data /var/lib/tidecube",
      "  tidecube serve --bind 0.0.0.0 --tls-cert cert.pem --tls-key key.pem",
      "  TIDECUBE_HEAP=8g tidecube serve --kafka localhost:9092",
      "  tidecube serve --config cluster.yaml --roles query"
    })
final class ServeCommand extends ServerCommand {
  private static final int KAFKA_PORT = 9092;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      order = 1,
      description = "Where everything is stored. Default: ${DEFAULT-VALUE}.")
  Path data = Path.of("tidecube-data");

  @Option(
      names = "--kafka-port",
      paramLabel = "PORT",
      converter = ServerCommand.Port.class,
      order = 12,
      description = "For the embedded broker. Default: ${DEFAULT-VALUE}.")
  int kafkaPort = KAFKA_PORT;

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      order = 13,
      description = "Use these brokers, separated by commas, and embed none.")
  @Nullable String kafka;

  @Mixin KafkaConfigOption kafkaConfig = new KafkaConfigOption();

  @Option(
      names = "--bind",
      paramLabel = "ADDRESS",
      order = 20,
      description = "For HTTP and PostgreSQL. Default: 127.0.0.1. Beyond loopback, it needs users.")
  InetAddress bind = Exposure.LOOPBACK.address();

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      order = 21,
      description = "Encrypt both ports with this PEM certificate, followed by its chain.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      order = 22,
      description = "The certificate's PEM key, as unencrypted PKCS #8.")
  @Nullable Path key;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 30,
      description =
          "Join the cluster that this file describes. --data then only holds scratch files.")
  @Nullable Path config;

  @Option(
      names = "--roles",
      paramLabel = "ROLE",
      split = ",",
      order = 31,
      description = "With --config: control, query, or by default both.")
  List<ServerRole> roles = List.of(ServerRole.values());

  @Mixin LimitOptions limits = new LimitOptions();

  private ServerOptions.@Nullable Member member() {
    Predicate<String> given = commandLine().getParseResult()::hasMatchedOption;
    if (config == null) {
      if (given.test("--roles")) {
        throw misuse("--roles is for a cluster. Name its file with --config.");
      }
      return null;
    }
    if (Stream.of("--kafka", "--kafka-config", "--kafka-port").anyMatch(given)) {
      throw misuse("A cluster's config file names its Kafka. Remove the --kafka options.");
    }
    return new ServerOptions.Member(ClusterConfig.read(config), Set.copyOf(roles));
  }

  private Exposure exposure() {
    if ((certificate == null) != (key == null)) {
      throw misuse("Give both --tls-cert and --tls-key, or neither.");
    }
    return new Exposure(
        bind, certificate == null || key == null ? null : Tls.context(certificate, key));
  }

  @Override
  void run(Terminal terminal) throws InterruptedException {
    Exposure exposure = exposure();
    ServerOptions.Member member = member();
    ServerOptions options =
        ofOptions(
            commandLine(),
            () ->
                new ServerOptions(
                    data,
                    httpPort,
                    pgPort,
                    kafkaPort,
                    kafka,
                    kafkaConfig.file,
                    exposure,
                    limits.limits(),
                    member));
    Server server = startUntilExit(options, () -> {}, () -> {});
    if (exposure.isBeyondLoopback() && exposure.tls() == null) {
      terminal.say(
          "Warning: passwords, tokens and results cross the network in the clear. Add --tls-cert and --tls-key.");
    }
    show(
        terminal,
        addresses(server),
        () ->
            terminal.print(
                "Tidecube is ready at "
                    + server.url()
                    + (server.postgresPort() == 0
                        ? ""
                        : " and on PostgreSQL port " + server.postgresPort())
                    + ", with Kafka at "
                    + server.kafka()
                    + (config == null ? " and data in " : " and scratch files in ")
                    + data.toAbsolutePath().normalize()));
    awaitExit(terminal);
  }
}
