package io.tidecube.server;

import io.tidecube.access.Accounts;
import io.tidecube.broker.Loopback;
import io.tidecube.catalog.StoreAddress;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.net.InetAddress;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Who can reach the ports that clients use. The embedded broker and Flink are never exposed.
 *
 * @param tls null to speak in the clear
 */
public record Exposure(InetAddress address, @Nullable SSLContext tls) {
  public static final Exposure LOOPBACK = new Exposure(Loopback.ADDRESS, null);

  public boolean isBeyondLoopback() {
    return !address.isLoopbackAddress();
  }

  /** Refuses to open a server with no users to the network. Opens no socket and creates no file. */
  void check(Path data) {
    if (isBeyondLoopback()
        && (!DataFolder.hasCatalog(data)
            || DataFolder.withAccounts(data, false, Accounts::list).isEmpty())) {
      throw noUsers("--data " + data);
    }
  }

  /** Likewise for a server of a cluster. */
  void check(StoreAddress store) {
    if (isBeyondLoopback() && DataFolder.withAccounts(store, true, Accounts::list).isEmpty()) {
      throw noUsers("--config FILE");
    }
  }

  private TidecubeException noUsers(String where) {
    return new TidecubeException(
        ErrorCode.INVALID_VALUE,
        "Other machines could reach "
            + address.getHostAddress()
            + ", and this server has no users. First run: tidecube user add NAME --role operator "
            + where);
  }

  /** The HOST:PORT at which this machine reaches a port. */
  String hostAndPort(int port) {
    String host = (address.isAnyLocalAddress() ? Loopback.ADDRESS : address).getHostAddress();
    return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
  }
}
