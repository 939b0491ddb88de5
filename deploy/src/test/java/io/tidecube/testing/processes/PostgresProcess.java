package io.tidecube.testing.processes;

import io.tidecube.broker.Loopback;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * The PostgreSQL on PATH, or Debian's. It trusts every connection. PostgreSQL refuses to run as
 * root, so root runs it as nobody.
 */
public final class PostgresProcess implements AutoCloseable {
  public static final String USER = "tidecube";

  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static final String NOBODY = "65534";

  private static final List<String> AS_USER =
      ROOT ? List.of("--reuid", NOBODY, "--regid", NOBODY, "--clear-groups") : List.of();

  private final int port = Ports.free();
  private final Child process;

  /** Returns once the database has been made: see {@link #awaitReady}. */
  public PostgresProcess(Path folder) {
    this(folder, folder.resolve("postgres"));
  }

  public PostgresProcess(Path logs, Path home) {
    Path data = home.toAbsolutePath().resolve("data");
    Path programs = programs();
    try {
      Files.createDirectories(data);
      if (ROOT) {
        for (Path above : List.of(logs, home)) {
          Files.setPosixFilePermissions(above, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        Child.run("chown", NOBODY + ":" + NOBODY, data.toString());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    List<String> initdb = new ArrayList<>(List.of("setpriv"));
    initdb.addAll(AS_USER);
    initdb.addAll(List.of(programs.resolve("initdb").toString(), "-D", data.toString()));
    initdb.addAll(List.of("-U", USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"));
    Child.run(initdb.toArray(String[]::new));
    process = new Child("postgres", logs, () -> command(programs, data), this::isReady).start();
  }

  private static Path programs() {
    String found =
        Child.run(
            "bash", "-c", "command -v initdb || ls -v /usr/lib/postgresql/*/bin/initdb | tail -1");
    try {
      return Path.of(found.strip()).toRealPath().getParent();
    } catch (IOException missing) {
      throw new IllegalStateException("Install PostgreSQL, and put initdb on PATH.", missing);
    }
  }

  private List<String> command(Path programs, Path data) {
    List<String> words = new ArrayList<>(AS_USER);
    words.addAll(List.of(programs.resolve("postgres").toString(), "-D", data.toString()));
    words.addAll(List.of("-h", Loopback.HOST, "-p", String.valueOf(port), "-k", ""));
    // Shared memory in files is not left behind by a kill.
    words.addAll(List.of("--dynamic_shared_memory_type=mmap", "--shared_buffers=32MB"));
    words.addAll(List.of("--max_connections=300", "--max_wal_size=64MB", "--min_wal_size=32MB"));
    return words;
  }

  private boolean isReady() throws SQLException {
    DriverManager.getConnection(url()).close();
    return true;
  }

  public PostgresProcess awaitReady() {
    process.awaitReady();
    return this;
  }

  public int port() {
    return port;
  }

  /** A JDBC URL, with the user. */
  public String url() {
    return url(port);
  }

  /** The same, through a proxy on loopback. */
  public static String url(int port) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable&user=" + USER;
  }

  public Child process() {
    return process;
  }

  @Override
  public void close() {
    process.kill();
  }
}
