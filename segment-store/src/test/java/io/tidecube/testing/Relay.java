package io.tidecube.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A port on loopback that passes connections to another, and fails as networks do. */
public final class Relay implements AutoCloseable {
  /** What happens to the connection that sends a chosen text. */
  public enum Fault {
    /** The server gets the request, and the client a closed connection. */
    LOSE_REPLY,
    /** The same, after the start of the reply. */
    CUT_REPLY,
    /** The connection stays open, and the server gets nothing from the text on. */
    STALL
  }

  private record Trap(String text, Fault fault) {}

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private final AtomicInteger connections = new AtomicInteger();
  private final int target;
  private volatile boolean down;
  private volatile boolean silent;

  public Relay(int target) throws IOException {
    this.target = target;
    background(
        () -> {
          while (true) {
            connect(listener.accept());
          }
        });
  }

  public int port() {
    return listener.getLocalPort();
  }

  public int connections() {
    return connections.get();
  }

  /** Sets a fault for the next request that holds a text. */
  public void on(String text, Fault fault) {
    trap.set(new Trap(text, fault));
  }

  public boolean sprung() {
    return trap.get() == null;
  }

  /** Closes every connection, and each new one at once. */
  public void down() throws IOException {
    down = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  /** Takes connections and bytes, and passes nothing on. */
  public void silence() {
    silent = true;
  }

  public void up() {
    down = false;
    silent = false;
  }

  private void connect(Socket client) throws IOException {
    connections.incrementAndGet();
    if (down) {
      client.close();
      return;
    }
    Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
    client.setTcpNoDelay(true);
    server.setTcpNoDelay(true);
    sockets.addAll(List.of(client, server));
    AtomicReference<Fault> fault = new AtomicReference<>();
    background(() -> requests(client, server, fault));
    background(() -> replies(server, client, fault));
  }

  private void requests(Socket client, Socket server, AtomicReference<Fault> fault)
      throws IOException {
    byte[] buffer = new byte[1 << 16];
    for (int read; (read = client.getInputStream().read(buffer)) >= 0; ) {
      if (silent || fault.get() == Fault.STALL) {
        continue;
      }
      Trap set = trap.get();
      int at = set == null ? -1 : new String(buffer, 0, read, ISO_8859_1).indexOf(set.text);
      if (at >= 0 && trap.compareAndSet(set, null)) {
        fault.set(set.fault);
      }
      server.getOutputStream().write(buffer, 0, fault.get() == Fault.STALL ? at : read);
    }
    if (fault.get() != Fault.STALL) {
      server.close();
    }
  }

  private static void replies(Socket server, Socket client, AtomicReference<Fault> fault)
      throws IOException {
    try (client) {
      byte[] buffer = new byte[1 << 12];
      for (int read; (read = server.getInputStream().read(buffer)) >= 0; ) {
        if (fault.get() == Fault.LOSE_REPLY) {
          return;
        }
        client.getOutputStream().write(buffer, 0, read);
        if (fault.get() == Fault.CUT_REPLY) {
          return;
        }
      }
    }
  }

  private interface Pump {
    void run() throws IOException;
  }

  private static void background(Pump pump) {
    Thread thread =
        new Thread(
            () -> {
              try {
                pump.run();
              } catch (IOException closed) {
                // A closed socket is how each pump ends.
              }
            },
            "relay");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    down();
  }
}
