package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs bin/tidecube in a made-up checkout, whose Maven and JDK only record how they were called.
 */
class LauncherTest {
  @TempDir Path folder;
  private Path checkout;
  private Path link;

  @BeforeEach
  void makeCheckout() throws IOException {
    checkout = folder.resolve("my checkout");
    script(checkout.resolve("bin/tidecube"), Files.readString(Path.of("../bin/tidecube")));
    script(
        checkout.resolve("mvnw"),
        "echo noise; echo >> builds; sleep 0.3; test ! -e broken && mkdir -p deploy/target/lib && touch deploy/target/tidecube.jar");
    script(folder.resolve("a jdk/bin/javac"), "#!/bin/sh\necho javac 17.0.1");
    script(folder.resolve("a jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' $$ \"$@\"");
    Files.createDirectories(checkout.resolve("deploy/src/main"));
    Files.createFile(checkout.resolve("deploy/pom.xml"));
    link = Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/bin/tidecube"));
  }

  @Test
  void buildsOnceForConcurrentUsesAndAgainForNewerSources() throws Exception {
    for (Process use : List.of(start("sql", "SELECT  *"), start("sql", "SELECT  *"))) {
      assertThat(output(use))
          .startsWith(String.valueOf(use.pid()))
          .endsWith("sql", "SELECT  *")
          .doesNotContain("noise");
    }
    assertThat(output(start("serve"))).contains("-Xmx2g", "-XX:+UseParallelGC");
    assertThat(builds()).isEqualTo(1);

    Files.setLastModifiedTime(
        Files.createFile(checkout.resolve("deploy/src/main/New.java")),
        FileTime.from(Instant.now().plusSeconds(5)));
    assertThat(output(start("status"))).endsWith("status");
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void recoversFromAFailedBuildAndAKilledOne() throws Exception {
    Files.createFile(checkout.resolve("broken"));
    Process failed = start("status");
    assertThat(failed.waitFor()).isEqualTo(1);
    assertThat(failed.errorReader(UTF_8).lines())
        .anyMatch(line -> line.contains("the build failed"));

    Files.delete(checkout.resolve("broken"));
    Files.createSymbolicLink(
        checkout.resolve("target/launcher/lock"), Path.of(String.valueOf(failed.pid())));
    assertThat(output(start("status"))).endsWith("status");
  }

  @Test
  void archivesClassesOnceForClientsAndOnceForALoneServer() throws Exception {
    script(
        folder.resolve("a jdk/bin/java"),
        """
        #!/bin/sh
        [ "$1" != -Xshare:dump ] || { echo classes >"${3#*=}"; echo client >>"$0.dumps"; }
        for option; do
          case $option in -XX:ArchiveClassesAtExit=*) echo classes >"${option#*=}"; echo server >>"$0.dumps" ;; esac
        done
        printf '%s\\n' "$@"
        """);
    for (Process early : List.of(start("demo"), start("serve", "--help"))) {
      assertThat(output(early)).noneMatch(option -> option.contains("SharedArchiveFile"));
    }
    for (String command : List.of("status", "serve", "serve", "demo", "status")) {
      String role = command.equals("status") ? "client" : "server";
      assertThat(output(start(command)))
          .anyMatch(
              option ->
                  option.matches("-XX:SharedArchiveFile=.*my checkout.*/" + role + "-\\d+[.]jsa"));
    }
    assertThat(Files.readAllLines(folder.resolve("a jdk/bin/java.dumps")))
        .containsExactly("client", "server");
  }

  @Test
  void buildsTheJobJarOnlyForACluster() throws Exception {
    Files.writeString(
        Files.createDirectories(checkout.resolve("flink-jobs/target")).resolve("tidecube-job.jar"),
        "job");
    Path jar = checkout.toRealPath().resolve("target/launcher/flink/tidecube-job.jar");
    output(start("serve"));
    assertThat(jar).doesNotExist();
    assertThat(output(start("serve", "--config", "c.yaml"))).contains("-Dtidecube.job.jar=" + jar);
    output(start("serve", "--config", "c.yaml"));
    assertThat(jar).hasContent("job");
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void buildsNothingInADistribution() throws Exception {
    Files.createFile(Files.createDirectories(checkout.resolve("lib")).resolve("tidecube.jar"));
    Path root = checkout.toRealPath();
    assertThat(output(start("serve", "--config", "c.yaml")))
        .contains(root + "/lib/*", "-Dtidecube.job.jar=" + root + "/flink/tidecube-job.jar");
    assertThat(checkout.resolve("builds")).doesNotExist();
    assertThat(checkout.resolve("target")).doesNotExist();
  }

  private int builds() throws IOException {
    return Files.readAllLines(checkout.resolve("builds")).size();
  }

  private Process start(String... args) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(Stream.concat(Stream.of(link.toString()), Stream.of(args)).toList());
    command.environment().keySet().removeIf(name -> name.startsWith("TIDECUBE_"));
    command.environment().put("JAVA_HOME", folder.resolve("a jdk").toString());
    command.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
    return command.start();
  }

  private static List<String> output(Process process) throws InterruptedException {
    assertThat(process.waitFor(1, TimeUnit.MINUTES)).isTrue();
    assertThat(process.exitValue()).isZero();
    return process.inputReader(UTF_8).lines().toList();
  }

  private static void script(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    assertThat(Files.writeString(file, text).toFile().setExecutable(true)).isTrue();
  }
}
