package io.tidecube.testing.processes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import io.tidecube.environment.Daemons;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program that can be started, paused, killed and started again. The kernel kills it when this
 * JVM ends, however that happens.
 */
public final class Child implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);

  /** The death signal is sent when the parent thread ends, so one lasting thread starts all. */
  private static final ExecutorService PARENT =
      Executors.newSingleThreadExecutor(Daemons.named("parent-of-processes"));

  private final String name;
  private final Path log;
  private final Supplier<List<String>> command;
  private final Callable<Boolean> ready;
  private final Map<String, String> environment = new HashMap<>();
  private volatile @Nullable Process process;

  /**
   * Starts nothing yet. The program runs in the folder, and appends its output to NAME.log there.
   *
   * @param command asked at each start; may open with options of setpriv
   * @param ready whether the program serves; an exception counts as no
   */
  public Child(String name, Path folder, Supplier<List<String>> command, Callable<Boolean> ready) {
    this.name = name;
    this.log = folder.toAbsolutePath().resolve(name + ".log");
    this.command = command;
    this.ready = ready;
  }

  public Child with(Map<String, String> variables) {
    environment.putAll(variables);
    return this;
  }

  /** Returns at once. Does nothing if the program runs. */
  public synchronized Child start() {
    if (!isAlive()) {
      // Linux shares the CPU out by session, and a server normally has its own.
      List<String> words = new ArrayList<>(List.of("setsid", "setpriv", "--pdeathsig", "KILL"));
      words.addAll(command.get());
      ProcessBuilder builder =
          new ProcessBuilder(words)
              .directory(log.getParent().toFile())
              .redirectErrorStream(true)
              .redirectOutput(Redirect.appendTo(log.toFile()));
      builder.environment().putAll(environment);
      process =
          CompletableFuture.supplyAsync(
                  () -> {
                    try {
                      Files.createDirectories(log.getParent());
                      return builder.start();
                    } catch (IOException failure) {
                      throw new UncheckedIOException(failure);
                    }
                  },
                  PARENT)
              .join();
    }
    return this;
  }

  public Child awaitReady() {
    await(name + " is ready; see " + log)
        .atMost(START_LIMIT)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(150))
        .failFast(
            () -> {
              if (!isAlive()) {
                throw new IllegalStateException(name + " has ended:\n" + endOfLog());
              }
            })
        .ignoreExceptions()
        .until(ready);
    return this;
  }

  public String name() {
    return name;
  }

  public Path log() {
    return log;
  }

  public long pid() {
    return requireNonNull(process).pid();
  }

  public boolean isAlive() {
    Process current = process;
    return current != null && current.isAlive();
  }

  /** Whether it has the TCP connection between two ports. */
  public boolean isConnected(int from, int to) {
    File[] open = new File("/proc/" + pid() + "/fd").listFiles();
    try {
      List<String> table = new ArrayList<>();
      for (String family : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
        table.addAll(
            Files.exists(Path.of(family)) ? Files.readAllLines(Path.of(family)) : List.of());
      }
      Set<String> sockets =
          table.stream()
              .map(line -> line.strip().split(" +"))
              .filter(
                  row ->
                      row[1].endsWith(":%04X".formatted(from))
                          && row[2].endsWith(":%04X".formatted(to)))
              .map(row -> "socket:[" + row[9] + "]")
              .collect(Collectors.toSet());
      return open != null && Stream.of(open).map(Child::targetOf).anyMatch(sockets::contains);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String targetOf(File descriptor) {
    try {
      return Files.readSymbolicLink(descriptor.toPath()).toString();
    } catch (IOException closedMeanwhile) {
      return "";
    }
  }

  /** Sends SIGSTOP. */
  public void pause() {
    run("bash", "-c", "kill -STOP " + pid());
  }

  /** Sends SIGCONT. */
  public void resume() {
    run("bash", "-c", "kill -CONT " + pid());
  }

  /** Sends SIGKILL to the program and to all that it started, and waits for its end. */
  public synchronized void kill() {
    Process current = process;
    if (current != null && current.isAlive()) {
      List<ProcessHandle> descendants = current.descendants().toList();
      current.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      current.onExit().join();
    }
  }

  @Override
  public void close() {
    kill();
  }

  /** Runs a short command, and gives its output. Fails if the command does. */
  public static String run(String... command) {
    try {
      Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
      }
      return output;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private String endOfLog() throws IOException {
    String text = new String(Files.readAllBytes(log), UTF_8);
    return text.substring(Math.max(0, text.length() - 4000));
  }
}
