package io.tidecube.postgres;

import io.tidecube.access.Access;
import io.tidecube.environment.Daemons;
import io.tidecube.query.QueryService;
import java.io.Closeable;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens for PostgreSQL's clients, and gives each connection threads of its own. Thread-safe. */
public final class PostgresServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PostgresServer.class);

  /**
   * Sockets beyond the limit on connections, so that a full server can say so, and take cancel
   * requests.
   */
  private static final int SPARE_SOCKETS = 100;

  private static final Duration ACCEPT_RETRY = Duration.ofMillis(100);

  private final ServerSocket listener;
  private final QueryService queries;
  private final Access access;
  private final @Nullable SSLContext tls;
  private final PostgresLimits limits;
  private final Semaphore places;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Map<Long, Interruptions> byCancelKey = new ConcurrentHashMap<>();
  private final AtomicInteger lastProcessId = new AtomicInteger();
  private final SecureRandom random = new SecureRandom();
  private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("postgres"));
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(1, Daemons.named("postgres"));

  /**
   * Starts to serve on a bound socket, which it then owns.
   *
   * @param tls if given, every client must use it
   */
  public PostgresServer(
      ServerSocket listener,
      QueryService queries,
      Access access,
      @Nullable SSLContext tls,
      PostgresLimits limits) {
    this.listener = listener;
    this.queries = queries;
    this.access = access;
    this.tls = tls;
    this.limits = limits;
    places = new Semaphore(limits.connections());
    timer.setRemoveOnCancelPolicy(true);
    threads.execute(this::acceptAll);
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        admit(listener.accept());
      } catch (IOException failure) {
        if (!listener.isClosed()) {
          LOG.warn("Cannot accept a PostgreSQL client: {}", failure.toString());
          LockSupport.parkNanos(ACCEPT_RETRY.toNanos());
        }
      }
    }
  }

  private synchronized void admit(Socket socket) {
    if (listener.isClosed() || sockets.size() >= limits.connections() + SPARE_SOCKETS) {
      close(socket);
    } else {
      sockets.add(socket);
      Future<?> deadline =
          timer.schedule(() -> close(socket), limits.startUp().toMillis(), TimeUnit.MILLISECONDS);
      threads.execute(() -> serve(socket, deadline));
    }
  }

  private void serve(Socket socket, Future<?> deadline) {
    try {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      Handshake handshake = new Handshake(socket, tls);
      try {
        Map<String, String> parameters = handshake.parameters(this::cancel);
        if (parameters != null) {
          Access.Login login = handshake.authenticate(access, parameters.getOrDefault("user", ""));
          deadline.cancel(false);
          converse(handshake, login, parameters);
        }
      } catch (RuntimeException refused) {
        handshake.replies().failure("FATAL", refused);
      }
    } catch (IOException gone) {
      LOG.debug("A PostgreSQL client has gone: {}", gone.toString());
    } finally {
      deadline.cancel(false);
      close(socket);
      sockets.remove(socket);
    }
  }

  private void converse(Handshake handshake, Access.Login login, Map<String, String> parameters)
      throws IOException {
    if (!places.tryAcquire()) {
      throw new WireException(
          "53300",
          "too many connections: the limit is "
              + limits.connections()
              + ". Close idle ones, or use a pool");
    }
    int processId = lastProcessId.incrementAndGet() & Integer.MAX_VALUE;
    long cancelKey = ((long) processId << Integer.SIZE) | Integer.toUnsignedLong(random.nextInt());
    Interruptions interruptions = new Interruptions(timer);
    byCancelKey.put(cancelKey, interruptions);
    try (Inbox inbox = new Inbox(handshake.input(), threads, interruptions::disconnect)) {
      Replies replies = handshake.replies();
      ClientSession session =
          new ClientSession(
              queries,
              login,
              new Settings(parameters, login.identity().name(), processId),
              replies);
      replies.welcome(cancelKey);
      new Conversation(inbox, replies, session, interruptions).run();
    } finally {
      byCancelKey.remove(cancelKey);
      places.release();
    }
  }

  private void cancel(long key) {
    Interruptions target = byCancelKey.get(key);
    if (target != null) {
      target.cancel("canceling statement due to user request");
    }
  }

  /** Closes every connection, which cancels its query. */
  @Override
  public synchronized void close() {
    close(listener);
    sockets.forEach(PostgresServer::close);
    threads.shutdownNow();
    timer.shutdownNow();
  }

  private static void close(Closeable socket) {
    try {
      socket.close();
    } catch (IOException failure) {
      LOG.debug("Cannot close a socket", failure);
    }
  }
}
