package io.tidecube.job;

import java.io.IOException;
import org.apache.flink.util.InstantiationUtil;

/** Java serialization, for the few small messages that a job sends to itself. */
final class JavaBytes {
  private JavaBytes() {}

  static byte[] write(Object message) throws IOException {
    return InstantiationUtil.serializeObject(message);
  }

  static <T> T read(byte[] bytes, Class<T> type) throws IOException {
    try {
      return type.cast(
          InstantiationUtil.deserializeObject(bytes, JavaBytes.class.getClassLoader()));
    } catch (ClassNotFoundException failure) {
      throw new IOException(failure);
    }
  }
}
