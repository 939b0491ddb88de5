package io.tidecube.kafka;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import org.apache.kafka.common.KafkaException;

/** Kafka's client cannot unpack what comes next in some partition. */
public final class UnreadableRecordsException extends TidecubeException {
  public UnreadableRecordsException(String clientMessage) {
    super(ErrorCode.CORRUPT_DATA, "Kafka's client cannot unpack a batch: " + clientMessage);
  }

  /** The client has no type for this: its other failures are all of more specific ones. */
  public static boolean isSignOfOne(KafkaException failure) {
    return failure.getClass() == KafkaException.class;
  }
}
