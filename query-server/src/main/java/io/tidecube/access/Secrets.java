package io.tidecube.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Random bytes and keyed hashes. */
final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  static byte[] random(int bytes) {
    byte[] result = new byte[bytes];
    RANDOM.nextBytes(result);
    return result;
  }

  static String randomHex(int bytes) {
    return HexFormat.of().formatHex(random(bytes));
  }

  static byte[] hmac(String key, String text) {
    return ScramFunctions.hmac(
        ScramMechanism.SCRAM_SHA_256, key.getBytes(UTF_8), text.getBytes(UTF_8));
  }
}
