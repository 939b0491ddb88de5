package io.tidecube.job;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A stage that holds the {@link JobServices} while it is open. */
abstract class ConnectedStage extends Stage {
  private final JobServices.Address address;
  private transient @Nullable JobServices services;

  ConnectedStage(JobServices.Address address) {
    this.address = address;
  }

  @Override
  public void open() {
    services = JobServices.open(address, getContainingTask().getEnvironment());
  }

  final JobServices services() {
    return Objects.requireNonNull(services);
  }

  @Override
  public void close() throws Exception {
    try (JobServices held = services) {
      services = null;
      super.close();
    }
  }
}
