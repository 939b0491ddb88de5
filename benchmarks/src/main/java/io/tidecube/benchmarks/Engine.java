package io.tidecube.benchmarks;

import java.io.IOException;

/**
 * A system that has the events loaded, and answers the workload's queries by their number from 0.
 */
interface Engine extends AutoCloseable {
  Answer ask(int query) throws Exception;

  long storedBytes() throws Exception;

  @Override
  void close() throws IOException;
}
