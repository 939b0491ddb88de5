/** A single-node Kafka broker inside the process, for users who have none. */
@NullMarked
package io.tidecube.broker;

import org.jspecify.annotations.NullMarked;
