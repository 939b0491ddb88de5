package io.tidecube.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.testing.TcpProxy;
import io.tidecube.testing.processes.Child;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A proxy that follows PostgreSQL's protocol, to strike at a chosen moment of a transaction. */
final class CatalogProxy extends TcpProxy {
  /** A kind of transaction, known by statements that it has and one that it lacks. */
  enum Write {
    STREAM("INSERT INTO segments", "UPDATE cubes SET progress", "loaded_files"),
    DICTIONARY("INSERT INTO dictionary_files", "dictionaries", "DELETE FROM dictionary_files"),
    COMPACTION("DELETE FROM segments", "INSERT INTO segments", "INSERT INTO ledger"),
    BACKFILL("INSERT INTO loaded_files", "INSERT INTO segments", "DELETE FROM segments");

    private final String first;
    private final String second;
    private final String lacking;

    Write(String first, String second, String lacking) {
      this.first = first;
      this.second = second;
      this.lacking = lacking;
    }

    boolean matches(String statements) {
      return statements.contains(first)
          && statements.contains(second)
          && !statements.contains(lacking);
    }
  }

  /** A statement that is held back on its way to the server. */
  static final class Trap {
    /** The client's port. */
    final CompletableFuture<Integer> sprung = new CompletableFuture<>();

    /** Whether the server has committed the transaction. */
    final CompletableFuture<Boolean> committed = new CompletableFuture<>();

    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    void release() {
      released.complete(false);
    }

    /** The server's answer to the COMMIT is dropped, and the connection closed. */
    void releaseAndLoseReply() {
      released.complete(true);
    }
  }

  /**
   * A statement that a client is about to run.
   *
   * @param earlier the other statements of its transaction
   */
  private record Request(String statement, String arguments, CharSequence earlier, int port) {}

  private interface Moment {
    boolean is(Request request);
  }

  private record Armed(Moment moment, Trap trap) {}

  private final AtomicReference<Armed> armed = new AtomicReference<>();

  CatalogProxy(int target) throws IOException {
    super(target);
  }

  Trap holdCommit(Write write) {
    return arm(next -> next.statement.equals("COMMIT") && write.matches(next.earlier.toString()));
  }

  /** Holds a process's next write before it has taken any lock, or checked that it may write. */
  Trap holdNextWrite(Child process) {
    return arm(
        next ->
            next.statement.startsWith("BEGIN ISOLATION LEVEL READ COMMITTED")
                && owns(process, next.port));
  }

  /** Holds the next statement that has a text among its first arguments. */
  Trap holdMention(String text) {
    return arm(next -> next.arguments.contains(text));
  }

  private Trap arm(Moment moment) {
    Trap trap = new Trap();
    armed.set(new Armed(moment, trap));
    return trap;
  }

  /** Whether the connection from a port is a process's. */
  boolean owns(Child process, int clientPort) {
    return process.isConnected(clientPort, port());
  }

  @Override
  protected List<Pump> pumps(Socket client, Socket server) {
    Session session = new Session(client, server);
    return List.of(session::forwardRequests, session::forwardReplies);
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Message(int type, byte[] body) {
    static Message read(DataInputStream in) throws IOException {
      return new Message(in.readUnsignedByte(), in.readNBytes(in.readInt() - 4));
    }

    void write(DataOutputStream out) throws IOException {
      out.write(type);
      out.writeInt(body.length + 4);
      out.write(body);
    }

    /** The first two zero-terminated strings, and the start of the rest. */
    List<String> texts() {
      return List.of(new String(body, 0, Math.min(body.length, 2000), UTF_8).split("\0", 3));
    }
  }

  private final class Session {
    private final Socket client;
    private final Socket server;
    private final Map<String, String> prepared = new HashMap<>();
    private final StringBuilder transaction = new StringBuilder();
    private volatile @Nullable Trap caught;

    Session(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void forwardRequests() throws IOException {
      var in = new DataInputStream(new BufferedInputStream(client.getInputStream()));
      var out = new DataOutputStream(new BufferedOutputStream(server.getOutputStream()));
      int startup = in.readInt();
      out.writeInt(startup);
      out.write(in.readNBytes(startup - 4));
      while (true) {
        if (in.available() == 0) {
          out.flush();
        }
        Message message = Message.read(in);
        switch (message.type) {
          case 'P' -> prepared.put(message.texts().get(0), message.texts().get(1));
          case 'B' ->
              before(
                  prepared.getOrDefault(message.texts().get(1), "").strip(),
                  message.texts().get(2));
          case 'Q' -> before(message.texts().get(0).strip(), "");
          default -> {}
        }
        message.write(out);
      }
    }

    private void before(String statement, String arguments) {
      Armed now = armed.get();
      if (now != null
          && now.moment.is(new Request(statement, arguments, transaction, client.getPort()))
          && armed.compareAndSet(now, null)) {
        caught = now.trap;
        now.trap.sprung.complete(client.getPort());
        now.trap.released.join();
      }
      if (statement.startsWith("BEGIN") || statement.equals("COMMIT")) {
        transaction.setLength(0);
      } else if (transaction.indexOf(statement) < 0) {
        transaction.append(statement).append('\n');
      }
    }

    void forwardReplies() throws IOException {
      var in = new DataInputStream(new BufferedInputStream(server.getInputStream()));
      var out = new DataOutputStream(new BufferedOutputStream(client.getOutputStream()));
      try {
        while (true) {
          Message message = Message.read(in);
          if (losesReply(message)) {
            return;
          }
          message.write(out);
          if (in.available() == 0) {
            out.flush();
          }
        }
      } finally {
        Optional.ofNullable(caught).ifPresent(trap -> trap.committed.complete(false));
      }
    }

    private boolean losesReply(Message message) {
      Trap trap = caught;
      String done = trap != null && message.type == 'C' ? message.texts().get(0) : "";
      if (!done.equals("COMMIT") && !done.equals("ROLLBACK")) {
        return false;
      }
      caught = null;
      trap.committed.complete(done.equals("COMMIT"));
      return trap.released.getNow(false);
    }
  }
}
