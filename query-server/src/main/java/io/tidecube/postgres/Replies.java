package io.tidecube.postgres;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.system.CatalogType;
import io.tidecube.sql.value.TextOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes the server's messages. They are sent in blocks, and whenever the client must wait for one.
 */
final class Replies {
  private static final Logger LOG = LoggerFactory.getLogger(Replies.class);
  private static final int BLOCK_BYTES = 1 << 16;

  /** The messages that have no body. */
  enum Signal {
    PARSED('1'),
    BOUND('2'),
    CLOSED('3'),
    NO_DATA('n'),
    SUSPENDED('s'),
    EMPTY_QUERY('I');

    private final char type;

    Signal(char type) {
      this.type = type;
    }
  }

  private final OutputStream stream;
  private final Output out = new Output();

  /** Where the last whole message ends. What a failure leaves beyond it is dropped. */
  private int complete;

  Replies(OutputStream stream) {
    this.stream = stream;
  }

  void protocolVersion(int version, List<String> unknownOptions) throws IOException {
    send(
        'v',
        () -> {
          out.int32(version);
          out.int32(unknownOptions.size());
          unknownOptions.forEach(out::string);
        });
  }

  void authentication(int step, String data) throws IOException {
    send(
        'R',
        () -> {
          out.int32(step);
          out.text(data);
        });
    flush();
  }

  void welcome(long cancelKey) throws IOException {
    send('R', () -> out.int32(0));
    send('K', () -> out.int64(cancelKey));
  }

  void setting(String name, String value) throws IOException {
    send(
        'S',
        () -> {
          out.string(name);
          out.string(value);
        });
  }

  void ready(char transactionStatus) throws IOException {
    send('Z', () -> out.int8(transactionStatus));
    flush();
  }

  void signal(Signal signal) throws IOException {
    send(signal.type, () -> {});
  }

  void completed(String tag) throws IOException {
    send('C', () -> out.string(tag));
  }

  void parameters(List<Long> typeOids) throws IOException {
    send(
        't',
        () -> {
          out.int16(typeOids.size());
          typeOids.forEach(oid -> out.int32(oid.intValue()));
        });
  }

  void columns(List<SqlColumn> columns, Formats formats) throws IOException {
    send(
        'T',
        () -> {
          out.int16(columns.size());
          for (int i = 0; i < columns.size(); i++) {
            CatalogType type = CatalogType.of(columns.get(i).type());
            out.string(columns.get(i).name());
            // No table, and no column of one.
            out.int32(0);
            out.int16(0);
            out.int32((int) type.oid());
            out.int16(type.bytes());
            out.int32(-1);
            out.int16(formats.isBinary(i) ? 1 : 0);
          }
        });
  }

  void row(@Nullable Object[] row, List<SqlColumn> columns, Formats formats, ZoneId zone)
      throws IOException {
    send(
        'D',
        () -> {
          out.int16(row.length);
          for (int i = 0; i < row.length; i++) {
            Object value = row[i];
            if (value == null || formats.isBinary(i)) {
              BinaryOutput.write(value, columns.get(i).type(), out);
            } else {
              int length = out.reserveLength();
              out.text(TextOutput.of(value, zone));
              out.endValue(length);
            }
          }
        });
  }

  /** The detail may be empty. */
  void notice(String severity, String sqlState, String message, String detail) throws IOException {
    report('N', severity, sqlState, message, detail.isEmpty() ? "" : "D" + detail);
  }

  /** The severity is ERROR, or FATAL before the connection is closed. */
  void failure(String severity, RuntimeException failure) throws IOException {
    String message = String.valueOf(failure.getMessage());
    String sqlState = ErrorCode.INTERNAL.sqlState();
    if (failure instanceof WireException known) {
      sqlState = known.sqlState();
    } else if (failure instanceof TidecubeException known) {
      sqlState = known.code().sqlState();
    } else {
      LOG.error("A PostgreSQL client's request failed", failure);
      message = "internal error. The server's log has the cause";
    }
    // Drivers prepare a statement afresh when the error names this routine.
    report(
        'E',
        severity,
        sqlState,
        message,
        message.equals(Prepared.STALE) ? "RRevalidateCachedQuery" : "");
    flush();
  }

  private void report(
      char type, String severity, String sqlState, String message, String furtherField)
      throws IOException {
    send(
        type,
        () -> {
          Stream.of("S" + severity, "V" + severity, "C" + sqlState, "M" + message, furtherField)
              .filter(field -> !field.isEmpty())
              .forEach(out::string);
          out.int8(0);
        });
  }

  private void send(char type, Runnable body) throws IOException {
    out.truncate(complete);
    out.int8(type);
    int length = out.reserveLength();
    body.run();
    out.endMessage(length);
    complete = out.size();
    if (complete >= BLOCK_BYTES) {
      flush();
    }
  }

  void flush() throws IOException {
    out.truncate(complete);
    complete = 0;
    out.moveTo(stream);
  }
}
