package io.tidecube.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** An in-memory DuckDB that fetches nothing. */
public final class DuckDb {
  private DuckDb() {}

  public static Connection connect() throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("threads", "1");
    return DriverManager.getConnection("jdbc:duckdb::memory:tests", settings);
  }
}
