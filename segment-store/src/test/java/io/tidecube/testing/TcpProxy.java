package io.tidecube.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A TCP proxy on loopback whose connections can all be cut. */
public class TcpProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final int target;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger refused = new AtomicInteger();
  private volatile boolean cut;

  public TcpProxy(int target) throws IOException {
    this.target = target;
    listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Breaks every connection, and each new one. */
  public void cut() {
    refused.set(0);
    cut = true;
    sockets.forEach(this::drop);
  }

  /** The connections that were tried since the cut. */
  public int refused() {
    return refused.get();
  }

  public void mend() {
    cut = false;
  }

  /** One direction of a connection. */
  protected interface Pump {
    void run() throws IOException;
  }

  /** The two directions of one connection. Both end when either does. */
  protected List<Pump> pumps(Socket client, Socket server) {
    return List.of(
        () -> client.getInputStream().transferTo(server.getOutputStream()),
        () -> server.getInputStream().transferTo(client.getOutputStream()));
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        connect(listener.accept());
      } catch (IOException closed) {
        return;
      }
    }
  }

  private void connect(Socket client) {
    sockets.add(client);
    try {
      if (cut) {
        throw new IOException("The proxy is cut");
      }
      Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
      sockets.add(server);
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      for (Pump pump : pumps(client, server)) {
        threads.execute(() -> run(pump, client, server));
      }
    } catch (IOException down) {
      refused.incrementAndGet();
      drop(client);
    }
  }

  @SuppressWarnings("EmptyCatch") // Broken connections are what it is for.
  private void run(Pump pump, Socket client, Socket server) {
    try (client;
        server) {
      pump.run();
    } catch (IOException broken) {
      // Both ends see it closed.
    }
    sockets.removeAll(List.of(client, server));
  }

  private void drop(Socket socket) {
    run(() -> {}, socket, socket);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdownNow();
  }
}
