package io.tidecube.http;

import io.javalin.http.Context;
import io.tidecube.query.Cancellation;
import io.tidecube.query.QueryRequest;
import io.tidecube.query.QueryResult;
import io.tidecube.query.QueryService;
import java.io.IOException;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.util.BufferUtil;

/**
 * Watches a client's connection while its query runs, which is when Jetty does not read from it.
 */
final class Connection implements AutoCloseable {
  private final Context request;
  private boolean closed;
  private boolean readAhead;

  private Connection(Context request) {
    this.request = request;
  }

  static ConnectionMetaData of(Context request) {
    return ServletContextRequest.getServletContextRequest(request.req()).getConnectionMetaData();
  }

  /** Runs a query that stops if the client hangs up. The request's body must have been read. */
  static QueryResult execute(Context request, QueryService queries, QueryRequest query) {
    try (Connection connection = new Connection(request)) {
      return queries.execute(query, new Cancellation(connection::clientHasLeft));
    }
  }

  private synchronized boolean clientHasLeft() {
    if (closed) {
      return false;
    }
    EndPoint endPoint = of(request).getConnection().getEndPoint();
    try {
      int read = endPoint.fill(BufferUtil.allocate(1024));
      readAhead |= read > 0;
      return read < 0;
    } catch (IOException broken) {
      return true;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (readAhead) {
      // Part of a pipelined request was consumed. HTTP has the client send it again.
      request.header("Connection", "close");
    }
  }
}
