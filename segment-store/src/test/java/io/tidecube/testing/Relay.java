package io.tidecube.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** A proxy that can also fail one chosen request, or go silent. */
public final class Relay extends TcpProxy {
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

  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private final AtomicInteger connections = new AtomicInteger();
  private volatile boolean silent;

  public Relay(int target) throws IOException {
    super(target);
  }

  /** Those that were passed on. */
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

  /** Takes connections and bytes, and passes nothing on. */
  public void silence() {
    silent = true;
  }

  @Override
  public void mend() {
    super.mend();
    silent = false;
  }

  @Override
  protected List<Pump> pumps(Socket client, Socket server) {
    connections.incrementAndGet();
    AtomicReference<Fault> fault = new AtomicReference<>();
    CompletableFuture<Void> serverClosed = new CompletableFuture<>();
    return List.of(
        () -> {
          try {
            requests(client, server, fault);
          } finally {
            // Nor does the server learn that a stalled client has gone.
            if (fault.get() == Fault.STALL) {
              serverClosed.join();
            }
          }
        },
        () -> {
          try {
            replies(server, client, fault);
          } finally {
            serverClosed.complete(null);
          }
        });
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
  }

  private static void replies(Socket server, Socket client, AtomicReference<Fault> fault)
      throws IOException {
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
