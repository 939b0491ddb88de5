package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.input.InputText;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The events and the cube of a run, and the folder where loaded data is kept between runs. */
final class Workload {
  static final Path DEFAULT_WORK = Benchmarks.root().resolve("benchmarks/target/work");

  private static final Instant FIRST_DAY = Instant.parse("2024-04-01T00:00:00Z");
  private static final Duration SPAN = Duration.ofDays(91);

  @Option(
      names = "--events",
      paramLabel = "FILE",
      description = "JSON Lines, with times in epoch milliseconds. Default: a generated shop.")
  private @Nullable Path events;

  @Option(names = "--generate", paramLabel = "N", description = "How many events to generate.")
  private long generated = 20_000_000;

  @Option(names = "--cube", paramLabel = "FILE", description = "Default: the shop's.")
  private @Nullable Path cubeFile;

  @Option(
      names = "--queries",
      paramLabel = "FILE",
      description = "Statements that end their lines with semicolons. Default: the shop's twelve.")
  private @Nullable Path queries;

  @Option(
      names = "--work",
      paramLabel = "DIR",
      description = "For the engines' data and logs. Events and topics are kept between runs.")
  private Path work = DEFAULT_WORK;

  /** Fills a folder. */
  interface Loader {
    void load(Path folder) throws Exception;
  }

  /** A file that the user gave, or else one of this module's. */
  static String text(@Nullable Path file, String resource) throws IOException {
    if (file != null) {
      return Files.readString(file);
    }
    try (InputStream builtIn = requireNonNull(Workload.class.getResourceAsStream(resource))) {
      return new String(builtIn.readAllBytes(), UTF_8);
    }
  }

  static List<String> statements(String script) {
    return Stream.of(script.replaceAll("(?m)^--.*", "").split("(?m);\\h*$", -1))
        .map(String::strip)
        .filter(sql -> !sql.isEmpty())
        .toList();
  }

  List<String> queries() throws IOException {
    return statements(text(queries, "queries.sql"));
  }

  String cubeFile() throws IOException {
    return text(cubeFile, "shop.yaml");
  }

  Cube cube() throws IOException {
    Cube cube = CubeFile.parse(cubeFile(), null);
    if (!cube.time().format().equals("epoch_millis")) {
      throw new IllegalArgumentException(
          "The benchmarks need a cube whose time format is epoch_millis.");
    }
    return cube;
  }

  Path events() throws Exception {
    if (events != null) {
      return events.toAbsolutePath();
    }
    String name = "shop.jsonl";
    return once("shop-" + generated, folder -> generate(folder.resolve(name))).resolve(name);
  }

  private void generate(Path file) throws IOException {
    Shop shop = new Shop(1, 2_000_000, 200_000);
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 20)) {
      for (long event = 0; event < generated; event++) {
        out.write(
            shop.event(
                FIRST_DAY.toEpochMilli() + (long) ((double) event / generated * SPAN.toMillis())));
        out.write('\n');
      }
    }
  }

  BufferedReader readEvents() throws Exception {
    return InputText.open("The events", Files.newInputStream(events()), UTF_8).reader();
  }

  /** For a run that brings its own events, and needs only the folder. */
  static Workload in(Path work) {
    Workload workload = new Workload();
    workload.work = work;
    return workload;
  }

  /** The same cube and queries on other events. */
  Workload withEvents(Path file) {
    Workload other = new Workload();
    other.events = file;
    other.cubeFile = cubeFile;
    other.queries = queries;
    other.work = work;
    return other;
  }

  /** Brings a file, or those in a folder, into the page cache, so that all engines start alike. */
  static void readAhead(Path input) throws IOException {
    try (Stream<Path> below = Files.walk(input)) {
      for (Path file : below.filter(Files::isRegularFile).toList()) {
        Files.copy(file, OutputStream.nullOutputStream());
      }
    }
  }

  /** A folder's name that changes whenever the events or the recipe for loading them do. */
  String nameFor(String kind, String recipe) throws Exception {
    Path file = events();
    String identity =
        file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file) + " " + recipe;
    return kind + "-" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)).toString().substring(0, 8);
  }

  /** A folder that is loaded by the first run that needs it. */
  Path once(String name, Loader loader) throws Exception {
    Path complete = work.resolve(name + ".complete");
    if (!Files.exists(complete) || !Files.exists(work.resolve(name))) {
      System.err.println("Preparing " + work.resolve(name));
      loader.load(emptyFolder(name));
      Files.writeString(complete, "");
    }
    return work.resolve(name).toAbsolutePath();
  }

  Path emptyFolder(String name) throws IOException {
    Path folder = work.resolve(name).toAbsolutePath();
    Files.deleteIfExists(work.resolve(name + ".complete"));
    if (Files.exists(folder)) {
      PathUtils.deleteDirectory(folder);
    }
    return Files.createDirectories(folder);
  }

  Path log(String name) throws IOException {
    return Files.createDirectories(work).resolve(name + ".log");
  }
}
