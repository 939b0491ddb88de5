package io.tidecube.postgres;

import static io.tidecube.postgres.TestPort.assertFails;
import static io.tidecube.postgres.TestPort.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.access.Accounts;
import io.tidecube.access.Role;
import io.tidecube.access.TestCertificate;
import io.tidecube.access.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Passwords, grants and TLS, through the JDBC driver. */
class LoginTest {
  private static final String ANN = "user=ann&password=correct-horse";
  private static final String TABLES =
      "SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1";

  @TempDir Path folder;

  @Test
  void appliesChangesToOpenConnections() throws IOException, SQLException {
    try (TestPort server = new TestPort(folder, null, PostgresLimits.DEFAULT);
        Connection anonymous = server.connect("user=anyone")) {
      assertThat(rows(anonymous, TABLES)).isEqualTo("shop, wages");
      Accounts accounts = server.access.accounts();
      accounts.add("root", Role.OPERATOR, "battery-staple");
      accounts.add("ann", Role.READER, "correct-horse");
      accounts.grant("ann", "shop");
      assertFails("28P01", () -> rows(anonymous, TABLES));
      assertFails("28P01", () -> server.connect("user=ann&password=wrong"));
      assertFails("28P01", () -> server.connect("user=nobody&password=wrong"));

      try (Connection ann = server.connect(ANN);
          Statement cursor = ann.createStatement()) {
        assertThat(rows(ann, TABLES)).isEqualTo("shop");
        assertThat(rows(ann, "SELECT current_user, count(*), to_regclass('wages') FROM shop"))
            .isEqualTo("ann|2|null");
        assertFails("42P01", () -> rows(ann, "SELECT count(*) FROM wages"));
        cursor.execute("DECLARE c CURSOR WITH HOLD FOR SELECT city FROM shop");

        accounts.revoke("ann", "shop");
        assertFails("34000", () -> rows(ann, "FETCH c"));
        assertFails("42P01", () -> rows(ann, "SELECT count(*) FROM shop"));
        assertThat(rows(ann, TABLES)).isEmpty();

        accounts.remove("ann");
        assertFails("28P01", () -> rows(ann, "SELECT 1"));
        assertThat(ann.isValid(10)).isFalse();
      }
    }
  }

  @Test
  void needsTlsOnceItHasACertificate() throws Exception {
    TestCertificate files = TestCertificate.create(folder.resolve("tls"), "EC");
    try (TestPort server =
        new TestPort(
            folder.resolve("data"),
            Tls.context(files.certificate(), files.key()),
            PostgresLimits.DEFAULT)) {
      server.access.accounts().add("ann", Role.OPERATOR, "correct-horse");
      assertFails("28000", () -> server.connect(ANN + "&sslmode=disable"));
      try (Connection ann =
              server.connect(ANN + "&sslmode=verify-full&sslrootcert=" + files.certificate());
          Statement statement = ann.createStatement()) {
        assertThat(rows(ann, TABLES)).isEqualTo("shop, wages");
        statement.setQueryTimeout(1);
        assertThatThrownBy(() -> statement.execute(TestPort.ENDLESS))
            .hasMessageContaining("user request");
      }
    }
  }
}
