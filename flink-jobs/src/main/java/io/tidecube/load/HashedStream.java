package io.tidecube.load;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ObservableInputStream;

/** Finds {@link UserFile#content} while the content is read. */
final class HashedStream extends ObservableInputStream {
  private final HashStream128 hash = Hashing.xxh3_128().hashStream();

  HashedStream(InputStream content) {
    super(content);
    add(
        new Observer() {
          @Override
          public void data(int value) {
            hash.putByte((byte) value);
          }

          @Override
          public void data(byte[] buffer, int offset, int length) {
            hash.putBytes(buffer, offset, length);
          }
        });
  }

  /** Reads what is left, and gives the hash of it all. */
  String finish() throws IOException {
    IOUtils.consume(this);
    return HexFormat.of().formatHex(hash.get().toByteArray());
  }
}
