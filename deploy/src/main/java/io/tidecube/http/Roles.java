package io.tidecube.http;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.compactor.Compactor;
import io.tidecube.ingestion.Ingestion;
import io.tidecube.load.LoadJobs;
import io.tidecube.query.QueryService;
import io.tidecube.refresh.Refreshes;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * What the API works on.
 *
 * @param served the roles that this server has. The parts of the others are idle.
 * @param kafka the brokers that cubes read
 * @param ready whether the server should be sent work
 */
public record Roles(
    Catalog catalog,
    QueryService queries,
    Compactor compactor,
    Ingestion ingestion,
    LoadJobs loads,
    Set<ServerRole> served,
    PrometheusMeterRegistry meters,
    String kafka,
    BooleanSupplier ready) {
  Refreshes refreshes() {
    return new Refreshes(catalog, loads, ingestion.brokers());
  }
}
