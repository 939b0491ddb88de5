package io.tidecube.job;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.catalog.Writer;
import io.tidecube.column.Field;
import io.tidecube.dictionary.GlobalDictionary;
import io.tidecube.dictionary.Shards;
import io.tidecube.kafka.Brokers;
import io.tidecube.kafka.KafkaAddress;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.execution.Environment;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;

/**
 * What all the tasks that work on one store share within a class loader. The first to need it opens
 * it, and the last to close it closes its connections and threads.
 */
public final class JobServices implements AutoCloseable {
  /** All that a job carries of its surroundings. It holds no secret. */
  public record Address(StoreAddress store, KafkaAddress kafka) implements Serializable {
    public Address {
      if (LOADED_FOR_ONE_JOB) {
        deregisterDriver();
      }
    }
  }

  private record DictionaryKey(String cubeUuid, long epoch, int field) {}

  private static final Map<Address, JobServices> OPEN = new HashMap<>();

  /** Whether these classes came with a job, and go with it, rather than with Flink. */
  private static final boolean LOADED_FOR_ONE_JOB =
      JobServices.class.getClassLoader() != Configuration.class.getClassLoader();

  private final Address address;
  private final Brokers brokers;
  private final Catalog catalog;
  private final boolean ownsCatalog;
  private final MemoryBudget memory;
  private final MeterRegistry meters;
  private final Cache<DictionaryKey, GlobalDictionary> dictionaries =
      Caffeine.newBuilder().weakValues().build();
  private int holders;

  private JobServices(
      Address address, @Nullable Catalog lent, long memoryBytes, MeterRegistry meters) {
    this.address = address;
    this.meters = meters;
    brokers = new Brokers(address.kafka.resolve());
    memory = new MemoryBudget(memoryBytes);
    ownsCatalog = lent == null;
    catalog = lent == null ? Catalog.open(address.store) : lent;
  }

  /**
   * Opens the services with a catalog that stays the caller's. Tasks that start in this process
   * while they are held share them.
   */
  public static JobServices lend(
      Address address, Catalog catalog, long memoryBytes, MeterRegistry meters) {
    JobServices services = new JobServices(address, catalog, memoryBytes, meters);
    synchronized (OPEN) {
      services.holders++;
      OPEN.put(address, services);
    }
    return services;
  }

  static JobServices open(Address address, Environment task) {
    return open(address, task.getTaskManagerInfo().getConfiguration());
  }

  /** The services for one task, which must close them exactly once. */
  static JobServices open(Address address, Configuration taskManager) {
    synchronized (OPEN) {
      JobServices services =
          OPEN.computeIfAbsent(
              address,
              unused ->
                  new JobServices(
                      address, null, budget(taskManager), new CompositeMeterRegistry()));
      services.holders++;
      return services;
    }
  }

  /** Jobs with classes of their own cannot share a budget, and every slot may run another one. */
  private static long budget(Configuration taskManager) {
    int jobs = LOADED_FOR_ONE_JOB ? taskManager.get(TaskManagerOptions.NUM_TASK_SLOTS) : 1;
    return Runtime.getRuntime().maxMemory() / Math.max(4, 2L * jobs);
  }

  /**
   * PostgreSQL's driver registers itself with the JVM once an address has been read, even in a
   * JobManager. That would keep every job's class loader alive, and the catalog calls the driver
   * directly.
   */
  private static synchronized void deregisterDriver() {
    try {
      if (Driver.isRegistered()) {
        Driver.deregister();
      }
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  public Catalog catalog() {
    return catalog;
  }

  public Brokers brokers() {
    return brokers;
  }

  public MemoryBudget memory() {
    return memory;
  }

  /** A whole dictionary, read once for all of a job's tasks and kept while any of them holds it. */
  GlobalDictionary dictionary(Writer.Ingestion writer, Field field) {
    return dictionaries.get(
        new DictionaryKey(writer.cubeUuid(), writer.epoch(), field.id()),
        unused -> new GlobalDictionary(catalog, writer, field, Shards.ALL));
  }

  /** Outside a Tidecube server, nothing reads these. */
  MeterRegistry meters() {
    return meters;
  }

  @Override
  public void close() {
    synchronized (OPEN) {
      if (--holders != 0) {
        return;
      }
      OPEN.remove(address, this);
    }
    try {
      brokers.close();
    } finally {
      if (ownsCatalog) {
        catalog.close();
      }
    }
  }
}
