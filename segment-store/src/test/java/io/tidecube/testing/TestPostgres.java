package io.tidecube.testing;

import io.tidecube.catalog.CatalogAddress;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** A real PostgreSQL on loopback with the C collation, started once for all the tests of a JVM. */
public final class TestPostgres {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();
  private static EmbeddedPostgres server;

  private TestPostgres() {}

  /** The user postgres needs no password. The library stops the server when the JVM ends. */
  public static synchronized EmbeddedPostgres server() {
    try {
      if (server == null) {
        server =
            EmbeddedPostgres.builder()
                .setLocaleConfig("locale", "C")
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("log_min_messages", "fatal")
                .setServerConfig("jit", "off")
                .setServerConfig("fsync", "off")
                .setPGStartupWait(Duration.ofMinutes(1))
                .start();
      }
      return server;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** An empty schema. */
  public static CatalogAddress.Postgres newCatalog() {
    String schema = "store" + SCHEMAS.incrementAndGet();
    CatalogAddress.Postgres address =
        new CatalogAddress.Postgres(
            "jdbc:postgresql://127.0.0.1:%s/postgres?currentSchema=%s"
                .formatted(server().getPort(), schema),
            "postgres",
            null);
    try (Connection connection = address.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA " + schema);
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
    return address;
  }
}
