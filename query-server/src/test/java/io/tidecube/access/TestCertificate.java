package io.tidecube.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;

/** A self-signed certificate for localhost and 127.0.0.1, and its key, as PEM files. */
public record TestCertificate(Path certificate, Path key, SSLContext trustingClient) {
  /** Takes the key's algorithm, as the JDK's keytool names it. */
  public static TestCertificate create(Path folder, String algorithm)
      throws IOException, InterruptedException, GeneralSecurityException {
    Path file = Files.createDirectories(folder).resolve("pair.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-genkeypair", "-keystore", file.toString(), "-storepass", "secret"));
    command.addAll(List.of("-keyalg", algorithm, "-dname", "CN=localhost"));
    command.addAll(List.of("-ext", "san=dns:localhost,ip:127.0.0.1"));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();

    char[] password = "secret".toCharArray();
    KeyStore pair = KeyStore.getInstance(file.toFile(), password);
    Path certificate =
        pem(folder.resolve("cert.pem"), "CERTIFICATE", pair.getCertificate("mykey").getEncoded());
    return new TestCertificate(
        certificate,
        pem(folder.resolve("key.pem"), "PRIVATE KEY", pair.getKey("mykey", password).getEncoded()),
        Tls.trusting(certificate));
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN %s-----\n%s\n-----END %s-----\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(content), label));
  }
}
