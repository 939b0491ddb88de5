package io.tidecube.catalog;

import io.tidecube.environment.Secret;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.Serializable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a catalog is. It holds no secret. */
public sealed interface CatalogAddress extends Serializable {
  /** The JDBC URL. */
  String url();

  /** A new connection, for tools and tests. */
  Connection connect() throws SQLException;

  /** A file, for the processes of one machine. */
  record Sqlite(String url) implements CatalogAddress {
    public static Sqlite in(Path file) {
      return new Sqlite("jdbc:sqlite:" + file.toUri());
    }

    @Override
    public Connection connect() throws SQLException {
      return new org.sqlite.JDBC().connect(url, new Properties());
    }
  }

  /** A database that exists already. The tables go in its current schema. */
  record Postgres(String url, @Nullable String user, @Nullable Secret password)
      implements CatalogAddress {
    private static final Pattern HOLDS_PASSWORD = Pattern.compile("(?i)password=|//[^?]*@");

    public Postgres {
      if (HOLDS_PASSWORD.matcher(url).find()) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "The catalog's URL must not hold a login. Give the user and the password as settings of"
                + " their own.");
      }
      if (!url.startsWith("jdbc:postgresql://") || !new org.postgresql.Driver().acceptsURL(url)) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "The catalog's URL must have the form jdbc:postgresql://HOST:PORT/DATABASE.");
      }
    }

    @Override
    public Connection connect() throws SQLException {
      // The URL's own parameters take the place of these.
      Properties settings = new Properties();
      settings.setProperty("ApplicationName", "tidecube");
      settings.setProperty("connectTimeout", "5");
      settings.setProperty("socketTimeout", "10");
      settings.setProperty("tcpKeepAlive", "true");
      // A standby may not have the last commit yet.
      settings.setProperty("targetServerType", "primary");
      // The detail of an error can quote a row, such as a user's.
      settings.setProperty("logServerErrorDetail", "false");
      if (user != null) {
        settings.setProperty("user", user);
      }
      if (password != null) {
        settings.setProperty("password", password.reveal());
      }
      return new org.postgresql.Driver().connect(url, settings);
    }
  }
}
