package io.tidecube.sql.system;

/** Who runs a query, and the catalog of what they may read. */
public record Environment(SystemCatalog catalog, Client client) {}
