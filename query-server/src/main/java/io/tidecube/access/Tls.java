package io.tidecube.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Reads a server's certificate and key, for every port that speaks TLS. */
public final class Tls {
  private Tls() {}

  /**
   * Reads two PEM files, which may be the same one.
   *
   * @param certificateFile the server's certificate, then any intermediate ones
   * @param keyFile its unencrypted PKCS #8 key: RSA, EC or EdDSA
   */
  public static SSLContext context(Path certificateFile, Path keyFile) {
    Certificate[] chain = chain(certificateFile);
    PrivateKey key = key(keyFile, chain[0].getPublicKey());
    try {
      char[] noPassword = {};
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry("server", key, noPassword, chain);
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(store, noPassword);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException failure) {
      throw invalid(
          "The certificates in %s are not a chain (%s). Put the server's first, then each issuer's."
              .formatted(certificateFile, failure.getMessage()));
    }
  }

  /** For a client that trusts the certificates in a PEM file, and no others. */
  public static SSLContext trusting(Path certificateFile) {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      for (Certificate certificate : chain(certificateFile)) {
        store.setCertificateEntry("trusted" + store.size(), certificate);
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException everyJdkHasThese) {
      throw new IllegalStateException(everyJdkHasThese);
    }
  }

  private static Certificate[] chain(Path file) {
    List<Certificate> chain = new ArrayList<>();
    try {
      for (byte[] block : blocks(file, "CERTIFICATE")) {
        chain.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (GeneralSecurityException | IllegalArgumentException damaged) {
      throw invalid("A certificate in " + file + " is damaged. Copy it again from its issuer.");
    }
    if (chain.isEmpty()) {
      throw invalid(file + " holds no certificate. Give a PEM file with BEGIN CERTIFICATE in it.");
    }
    return chain.toArray(Certificate[]::new);
  }

  private static PrivateKey key(Path file, PublicKey certified) {
    try {
      List<byte[]> blocks = blocks(file, "PRIVATE KEY");
      if (blocks.isEmpty()) {
        throw invalid(
            file
                + " holds no unencrypted PKCS #8 key (BEGIN PRIVATE KEY). To convert another kind,"
                + " run: openssl pkcs8 -topk8 -nocrypt -in OLD.pem -out NEW.pem");
      }
      PrivateKey key =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(blocks.get(0)));
      Signature signature =
          Signature.getInstance(
              switch (certified.getAlgorithm()) {
                case "RSA" -> "SHA256withRSA";
                case "EC" -> "SHA256withECDSA";
                default -> certified.getAlgorithm();
              });
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(certified);
      if (signature.verify(signed)) {
        return key;
      }
      throw notItsKey(file);
    } catch (GeneralSecurityException | IllegalArgumentException another) {
      throw notItsKey(file);
    }
  }

  private static List<byte[]> blocks(Path file, String label) {
    try {
      return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
          .matcher(Files.readString(file, ISO_8859_1))
          .results()
          .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
          .toList();
    } catch (IOException failure) {
      throw invalid("Cannot read " + file + ". Check the path and its permissions.");
    }
  }

  private static TidecubeException notItsKey(Path file) {
    return invalid(
        "The key in " + file + " is not that of the first certificate. Give the matching pair.");
  }

  private static TidecubeException invalid(String message) {
    return new TidecubeException(ErrorCode.INVALID_REQUEST, message);
  }
}
