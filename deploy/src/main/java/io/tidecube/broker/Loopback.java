package io.tidecube.broker;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;

/** Listening sockets that, unless told otherwise, only this machine can reach. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  @SuppressWarnings("AddressSelection") // A literal address: the same one that is advertised.
  public static final InetAddress ADDRESS = new InetSocketAddress(HOST, 0).getAddress();

  private static final int BACKLOG = 512;

  private Loopback() {}

  /**
   * Takes a port, or any free one for 0. Clients that connect wait until somebody accepts.
   *
   * @param option the command-line option that chooses the port, for the message of a failure
   */
  public static ServerSocketChannel listen(int port, String option) {
    return listen(ADDRESS, port, option);
  }

  /** The same, on an address that the user chose. */
  public static ServerSocketChannel listen(InetAddress address, int port, String option) {
    try {
      ServerSocketChannel socket =
          ServerSocketChannel.open(
              address instanceof Inet6Address
                  ? StandardProtocolFamily.INET6
                  : StandardProtocolFamily.INET);
      try {
        return socket.bind(new InetSocketAddress(address, port), BACKLOG);
      } catch (BindException taken) {
        socket.close();
        throw new TidecubeException(
            ErrorCode.CONFLICT,
            "Cannot listen on port "
                + port
                + " of "
                + address.getHostAddress()
                + " ("
                + taken.getMessage()
                + "). Stop what uses it, or choose another with "
                + option
                + ".",
            taken);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** The HOST:PORT of a socket. */
  public static String address(ServerSocketChannel socket) {
    return HOST + ":" + socket.socket().getLocalPort();
  }
}
