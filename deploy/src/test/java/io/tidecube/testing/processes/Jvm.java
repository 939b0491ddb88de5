package io.tidecube.testing.processes;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Command lines for small JVMs that start quickly. */
public final class Jvm {
  /** Names a folder for class-data archives. Without it, none is used. */
  private static final String ARCHIVES = System.getProperty("tidecube.archives");

  private static final String WANTS_ARCHIVE = "-Dtidecube.archive.wanted=";

  private Jvm() {}

  /** The class path of this JVM. */
  public static List<Path> classPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }

  /**
   * The words that run a main class.
   *
   * @param scratch the folder for temporary files, which a killed JVM leaves behind
   * @param rest options, the main class and its arguments
   */
  public static List<String> command(
      List<Path> classPath, int heapMegabytes, Path scratch, String... rest) {
    try {
      Files.createDirectories(scratch);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    List<String> words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heapMegabytes + "m",
                "-Xms" + Math.min(heapMegabytes, 192) + "m",
                "-XX:MetaspaceSize=256m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Djava.io.tmpdir=" + scratch.toAbsolutePath(),
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-cp",
                classPath.stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator))));
    if (ARCHIVES != null) {
      // JVMs that differ only in ports and paths load the same classes.
      List<String> role = Stream.of(rest).filter(word -> !word.matches(".*[/\\d].*")).toList();
      Path archive = Path.of(ARCHIVES, Objects.hash(classPath, role) + ".jsa");
      words.addAll(
          Files.exists(archive)
              ? List.of("-XX:SharedArchiveFile=" + archive)
              : List.of("-XX:+RecordDynamicDumpInfo", "-Xlog:cds=off", WANTS_ARCHIVE + archive));
    }
    words.addAll(List.of(rest));
    return words;
  }

  /** Saves the classes that a JVM has loaded, so that the next of its kind starts sooner. */
  public static void archiveClasses(Child jvm) throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    for (String word :
        Files.readString(Path.of("/proc/" + jvm.pid() + "/cmdline")).split("\0", -1)) {
      String archive = word.replace(WANTS_ARCHIVE, "");
      if (word.startsWith(WANTS_ARCHIVE) && !Files.exists(Path.of(archive))) {
        Child.run(jcmd, String.valueOf(jvm.pid()), "VM.cds", "dynamic_dump", archive);
      }
    }
  }
}
