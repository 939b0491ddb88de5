package io.tidecube.access;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.ScramMechanism;
import com.ongres.scram.common.StringPreparation;
import java.security.MessageDigest;
import java.util.Base64;

/** Checks a password, or a SCRAM-SHA-256 proof of it, and is stored as RFC 5803 describes. */
final class ScramVerifier {
  static final int SALT_BYTES = 16;
  private static final int KEY_BYTES = 32;
  private static final int ITERATIONS = 32_768;
  private static final ScramMechanism SHA_256 = ScramMechanism.SCRAM_SHA_256;

  private final int iterations;
  private final byte[] salt;
  private final byte[] storedKey;
  private final byte[] serverKey;

  private ScramVerifier(int iterations, byte[] salt, byte[] storedKey, byte[] serverKey) {
    this.iterations = iterations;
    this.salt = salt;
    this.storedKey = storedKey;
    this.serverKey = serverKey;
  }

  static ScramVerifier of(String password) {
    return derive(password, Secrets.random(SALT_BYTES), ITERATIONS);
  }

  /** Looks and costs the same as a real one, and accepts nothing. */
  static ScramVerifier decoy(byte[] salt) {
    return new ScramVerifier(ITERATIONS, salt, new byte[KEY_BYTES], new byte[KEY_BYTES]);
  }

  static ScramVerifier parse(String stored) {
    String[] parts = stored.split("[$:]", -1);
    Base64.Decoder base64 = Base64.getDecoder();
    return new ScramVerifier(
        Integer.parseInt(parts[1]),
        base64.decode(parts[2]),
        base64.decode(parts[3]),
        base64.decode(parts[4]));
  }

  private static ScramVerifier derive(String password, byte[] salt, int iterations) {
    byte[] salted =
        ScramFunctions.saltedPassword(
            SHA_256,
            StringPreparation.POSTGRESQL_PREPARATION,
            password.toCharArray(),
            salt,
            iterations);
    return new ScramVerifier(
        iterations,
        salt,
        ScramFunctions.storedKey(SHA_256, ScramFunctions.clientKey(SHA_256, salted)),
        ScramFunctions.serverKey(SHA_256, salted));
  }

  String stored() {
    Base64.Encoder base64 = Base64.getEncoder();
    return "SCRAM-SHA-256$%s:%s$%s:%s"
        .formatted(
            iterations,
            base64.encodeToString(salt),
            base64.encodeToString(storedKey),
            base64.encodeToString(serverKey));
  }

  int iterations() {
    return iterations;
  }

  byte[] salt() {
    return salt.clone();
  }

  boolean acceptsPassword(String password) {
    try {
      return MessageDigest.isEqual(derive(password, salt, iterations).storedKey, storedKey);
    } catch (IllegalArgumentException notAPassword) {
      return false;
    }
  }

  boolean acceptsProof(String authMessage, byte[] proof) {
    return proof.length == KEY_BYTES
        && ScramFunctions.verifyClientProof(SHA_256, proof, storedKey, authMessage);
  }

  byte[] serverSignature(String authMessage) {
    return ScramFunctions.serverSignature(SHA_256, serverKey, authMessage);
  }
}
