package io.tidecube.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  @TempDir static Path folder;
  private static TestCertificate rsa;
  private static TestCertificate ec;

  @BeforeAll
  static void createCertificates() throws Exception {
    rsa = TestCertificate.create(folder.resolve("rsa"), "RSA");
    ec = TestCertificate.create(folder.resolve("ec"), "EC");
  }

  @Test
  void aClientThatTrustsTheCertificateConnects() throws Exception {
    Path both =
        Files.writeString(
            folder.resolve("both.pem"),
            "\uFEFFBag Attributes\r\n"
                + Files.readString(ec.key())
                + Files.readString(ec.certificate()));
    exchangeAByte(rsa.certificate(), rsa.key(), rsa);
    exchangeAByte(both, both, ec);
  }

  private static void exchangeAByte(Path certificate, Path key, TestCertificate trusted)
      throws Exception {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket server =
            Tls.context(certificate, key)
                .getServerSocketFactory()
                .createServerSocket(0, 1, loopback);
        Socket client =
            trusted
                .trustingClient()
                .getSocketFactory()
                .createSocket(loopback, server.getLocalPort());
        Socket accepted = server.accept()) {
      FutureTask<Integer> read = new FutureTask<>(() -> accepted.getInputStream().read());
      new Thread(read).start();
      client.getOutputStream().write(7);
      assertThat(read.get()).isEqualTo(7);
    }
  }

  @Test
  void wrongFilesAreNamed() {
    assertThatThrownBy(() -> Tls.context(rsa.certificate(), ec.key()))
        .hasMessageContaining("is not that of the first certificate");
    assertThatThrownBy(() -> Tls.context(rsa.key(), rsa.key()))
        .hasMessageContaining("holds no certificate");
    assertThatThrownBy(() -> Tls.context(rsa.certificate(), rsa.certificate()))
        .hasMessageContaining("openssl pkcs8");
    assertThatThrownBy(() -> Tls.context(folder.resolve("none.pem"), rsa.key()))
        .hasMessageContainingAll("Cannot read", "none.pem");
  }
}
