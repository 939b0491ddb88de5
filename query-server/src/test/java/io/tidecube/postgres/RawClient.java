package io.tidecube.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Sends the protocol's messages one by one, and reads the replies as short text. */
final class RawClient implements AutoCloseable {
  private final Socket socket;
  private final DataInputStream in;

  RawClient(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(30_000);
    socket.setTcpNoDelay(true);
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  static RawClient ready(int port) throws IOException {
    RawClient client = new RawClient(port);
    assertThat(client.send('\0', 3 << 16, "user", "postgres", "database", "postgres", "").replies())
        .endsWith("Z:I");
    return client;
  }

  /** Each part is a String, Character, Short, Integer or byte array. Type 0 is for start-up. */
  RawClient send(char type, Object... parts) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(body);
    for (Object part : parts) {
      if (part instanceof Character letter) {
        out.write(letter);
      } else if (part instanceof Short number) {
        out.writeShort(number);
      } else if (part instanceof Integer number) {
        out.writeInt(number);
      } else {
        out.write(part instanceof byte[] bytes ? bytes : (part + "\0").getBytes(UTF_8));
      }
    }
    ByteBuffer message = ByteBuffer.allocate(body.size() + (type == 0 ? 4 : 5));
    return write(
        (type == 0 ? message : message.put((byte) type))
            .putInt(body.size() + 4)
            .put(body.toByteArray())
            .array());
  }

  RawClient write(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
    return this;
  }

  RawClient parse(String name, String sql) throws IOException {
    return send('P', name, sql, (short) 0);
  }

  RawClient bind(String portal, String statement) throws IOException {
    return send('B', portal, statement, (short) 0, (short) 0, (short) 0);
  }

  RawClient execute(String portal, int rows) throws IOException {
    return send('E', portal, rows);
  }

  String sync() throws IOException {
    return send('S').replies();
  }

  String query(String sql) throws IOException {
    return send('Q', sql).replies();
  }

  /** Up to ready-for-query, or the end of the connection. */
  String replies() throws IOException {
    StringJoiner replies = new StringJoiner(" ");
    String reply;
    do {
      reply = reply();
      replies.add(reply);
    } while (!reply.startsWith("Z") && !reply.equals("closed"));
    return replies.toString();
  }

  String reply() throws IOException {
    int type = in.read();
    if (type < 0) {
      return "closed";
    }
    byte[] body = in.readNBytes(in.readInt() - 4);
    String text = new String(body, UTF_8);
    return (char) type
        + switch (type) {
          case 'E', 'N' -> ":" + text.substring(text.indexOf("\0C") + 2).substring(0, 5);
          case 'C', 'Z', 'S' -> ":" + text.replace('\0', ' ').strip();
          case 'D' -> ":" + values(ByteBuffer.wrap(body));
          case 't' -> ":" + HexFormat.of().formatHex(body);
          default -> "";
        };
  }

  /** Bytes that cannot be printed are shown in hexadecimal. */
  private static String values(ByteBuffer row) {
    StringJoiner values = new StringJoiner("|");
    for (int left = row.getShort(); left > 0; left--) {
      int length = row.getInt();
      StringBuilder value = new StringBuilder(length < 0 ? "NULL" : "");
      for (int i = 0; i < length; i++) {
        byte next = row.get();
        value.append(
            next >= ' ' ? Character.toString(next) : "\\" + HexFormat.of().toHexDigits(next));
      }
      values.add(value);
    }
    return values.toString();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
