/**
 * What a cluster adds: its config file, the work that goes to Flink in batches, and the main class
 * of an application cluster.
 */
@NullMarked
package io.tidecube.cluster;

import org.jspecify.annotations.NullMarked;
