package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Another process, spoken to in lines. Its standard error goes to a log. */
final class Child implements AutoCloseable {
  private static final long STOP_SECONDS = 20;

  private final Process process;
  private final Path log;
  private final BufferedReader output;
  private final Writer input;

  Child(ProcessBuilder command, Path log) throws IOException {
    this.process = command.redirectError(log.toFile()).start();
    this.log = log;
    this.output = process.inputReader(UTF_8);
    this.input = process.outputWriter(UTF_8);
  }

  static Child java(
      String heap, String classPath, String mainClass, List<String> arguments, Path log)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    List<String> command =
        new ArrayList<>(
            List.of(java, "-Xmx" + heap, "-XX:+UseParallelGC", "-cp", classPath, mainClass));
    command.addAll(arguments);
    return new Child(new ProcessBuilder(command), log);
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  String readLine() throws IOException {
    String line = output.readLine();
    if (line == null) {
      throw new IOException("A process ended early. See " + log);
    }
    return line;
  }

  void writeLine(String line) throws IOException {
    input.write(line + "\n");
    input.flush();
  }

  /** Ends the process's input, and waits for it to succeed. */
  void finish() throws IOException {
    input.close();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("A process failed. See " + log);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process
        .onExit()
        .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
        .join()
        .destroyForcibly();
  }
}
