package io.tidecube.catalog;

import java.sql.Connection;
import java.sql.SQLException;

/** Opens connections to a catalog's database. */
public interface ConnectionSource {
  Connection open() throws SQLException;
}
