/**
 * The Flink job of one cube: read Kafka, look up distinct ids, roll up, and commit exactly once.
 */
@NullMarked
package io.tidecube.job;

import org.jspecify.annotations.NullMarked;
