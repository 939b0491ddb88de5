package io.tidecube.testing.processes;

import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.broker.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A Kafka broker. It keeps its port and its records when it is started again. */
public final class KafkaProcess implements AutoCloseable {
  private final int port = Ports.free();
  private final Path ready;
  private final Child process;

  /** Returns at once: see {@link #awaitReady}. */
  public KafkaProcess(Path folder) {
    Path home = folder.toAbsolutePath().resolve("kafka");
    ready = home.resolve("ready");
    process = new Child("kafka", folder, () -> command(home), this::isReady).start();
  }

  private List<String> command(Path home) {
    return Jvm.command(
        Jvm.classPath(),
        512,
        home.resolve("tmp"),
        KafkaProcess.class.getName(),
        home.resolve("logs").toString(),
        String.valueOf(port),
        ready.toString());
  }

  private boolean isReady() throws IOException {
    return Files.readString(ready).equals(String.valueOf(process.pid()));
  }

  public KafkaProcess awaitReady() {
    process.awaitReady();
    return this;
  }

  /** HOST:PORT. */
  public String address() {
    return Loopback.HOST + ":" + port;
  }

  public Child process() {
    return process;
  }

  @Override
  public void close() {
    process.kill();
  }

  /** Takes the folder, the port, and a file for the process id once clients are served. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    EmbeddedBroker.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]));
    Files.writeString(Path.of(arguments[2]), String.valueOf(ProcessHandle.current().pid()));
    Thread.currentThread().join();
  }
}
