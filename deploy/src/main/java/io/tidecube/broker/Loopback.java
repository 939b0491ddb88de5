package io.tidecube.broker;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;

/** Listening sockets that only this machine can reach. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  private static final int BACKLOG = 512;
  private static final int MAX_PORT = 65_535;

  private Loopback() {}

  /**
   * Takes a port, or any free one for 0. Clients that connect wait until somebody accepts.
   *
   * @param option the command-line option that chooses the port, for the message of a failure
   */
  @SuppressWarnings("AddressSelection") // A literal address: the same one that is advertised.
  public static ServerSocketChannel listen(int port, String option) {
    if (port < 0 || port > MAX_PORT) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          option + " must be from 0 to " + MAX_PORT + ", not " + port + ".");
    }
    try {
      ServerSocketChannel socket = ServerSocketChannel.open();
      try {
        return socket.bind(new InetSocketAddress(HOST, port), BACKLOG);
      } catch (BindException taken) {
        socket.close();
        throw new TidecubeException(
            ErrorCode.CONFLICT,
            "Cannot listen on port "
                + port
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
