package io.tidecube.job;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.kafka.Brokers;
import java.io.Serializable;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of every job in a JVM share. A job carries only a key to it, so no connection
 * setting or secret is ever part of a job.
 */
public record JobServices(
    Catalog catalog,
    Brokers brokers,
    MemoryBudget memory,
    MeterRegistry meters,
    Function<String, @Nullable Quality> qualityByUuid) {
  private static final Map<UUID, JobServices> OFFERED = new ConcurrentHashMap<>();

  /** Finds the services in whichever task holds it. */
  public record Key(UUID id) implements Serializable, AutoCloseable {
    JobServices services() {
      return requireNonNull(OFFERED.get(id), "Ingestion has stopped");
    }

    @Override
    public void close() {
      OFFERED.remove(id);
    }
  }

  /** Makes these available to tasks until the key is closed. */
  public Key offer() {
    Key key = new Key(UUID.randomUUID());
    OFFERED.put(key.id, this);
    return key;
  }
}
