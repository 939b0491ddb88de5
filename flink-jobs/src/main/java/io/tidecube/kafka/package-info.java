/** The clients of the brokers that cubes read from, and what they say about a topic. */
@NullMarked
package io.tidecube.kafka;

import org.jspecify.annotations.NullMarked;
