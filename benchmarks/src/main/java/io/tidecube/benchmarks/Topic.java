package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.broker.EmbeddedBroker;
import io.tidecube.client.EventSender;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The workload's events on a broker in another process. They are produced once, and kept. */
record Topic(Child broker, Path folder, String address, long events) implements AutoCloseable {
  private static final String COUNT_FILE = "events";

  static Topic preloaded(Workload workload) throws Exception {
    String name = workload.cube().source().topic();
    Path folder =
        workload.once(
            workload.nameFor("kafka", name),
            empty -> {
              try (Child broker = startBroker(workload, empty);
                  EventSender sender = new EventSender(broker.readLine(), name);
                  BufferedReader lines = workload.readEvents()) {
                lines.lines().forEach(line -> sender.send(line.getBytes(UTF_8)));
                sender.flush();
                Files.writeString(empty.resolve(COUNT_FILE), String.valueOf(sender.delivered()));
              }
            });
    Child broker = startBroker(workload, folder);
    return new Topic(
        broker,
        folder,
        broker.readLine(),
        Long.parseLong(Files.readString(folder.resolve(COUNT_FILE))));
  }

  void readAhead() throws IOException {
    Workload.readAhead(folder);
  }

  /** Its first line is its address. */
  static Child startBroker(Workload workload, Path folder) throws IOException {
    return Child.java(
        "512m",
        System.getProperty("java.class.path"),
        Broker.class.getName(),
        List.of(folder.resolve("logs").toString()),
        workload.log("kafka"));
  }

  @Override
  public void close() {
    broker.close();
  }

  /** Prints its address, and runs until its input ends or it is told to stop. */
  static final class Broker {
    private Broker() {}

    public static void main(String[] args) throws IOException {
      EmbeddedBroker broker = EmbeddedBroker.start(Path.of(args[0]), 0);
      Runtime.getRuntime().addShutdownHook(new Thread(broker::close));
      System.out.println(broker.address());
      System.in.transferTo(OutputStream.nullOutputStream());
      System.exit(0);
    }
  }
}
