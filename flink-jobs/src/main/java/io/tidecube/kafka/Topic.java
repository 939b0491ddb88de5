package io.tidecube.kafka;

import java.io.Serializable;

/**
 * A topic as the brokers describe it.
 *
 * @param id differs each time that a topic of this name is created
 */
public record Topic(String name, String id, int partitions) implements Serializable {}
