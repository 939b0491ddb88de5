package io.tidecube.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.access.Access;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A connection's start: TLS, the client's parameters, and SCRAM-SHA-256. Nothing is read ahead, so
 * no byte sent in the clear can pass for one sent under TLS.
 */
final class Handshake {
  private static final int CANCEL_REQUEST = 80_877_102;
  private static final int TLS_REQUEST = 80_877_103;
  private static final int GSS_REQUEST = 80_877_104;
  private static final int MAJOR_VERSION = 3;

  private static final String MECHANISM = "SCRAM-SHA-256";
  private static final int SASL = 10;
  private static final int SASL_CONTINUE = 11;
  private static final int SASL_FINAL = 12;
  private static final int NONCE_BYTES = 18;
  private static final Pattern CLIENT_FIRST =
      Pattern.compile("([ny],,)(n=[^,]*,r=([!-~&&[^,]]+)(?:,.*)?)");
  private static final Pattern CLIENT_FINAL =
      Pattern.compile("(c=([^,]*),r=([^,]*)(?:,.*)?),p=([A-Za-z0-9+/]{43}=)");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final @Nullable SSLContext tls;
  private Socket socket;
  private Replies replies;

  Handshake(Socket socket, @Nullable SSLContext tls) throws IOException {
    this.socket = socket;
    this.tls = tls;
    replies = new Replies(socket.getOutputStream());
  }

  Replies replies() {
    return replies;
  }

  DataInputStream input() throws IOException {
    return new DataInputStream(new BufferedInputStream(socket.getInputStream()));
  }

  /** The start-up message's parameters, or null if the client came only to cancel a query. */
  @Nullable Map<String, String> parameters(LongConsumer cancel) throws IOException {
    while (true) {
      Message message = read('\0');
      int request = message.int32();
      if (request == CANCEL_REQUEST) {
        cancel.accept(message.int64());
        return null;
      } else if (request == TLS_REQUEST && tls != null && !(socket instanceof SSLSocket)) {
        socket.getOutputStream().write('S');
        socket = tls.getSocketFactory().createSocket(socket, null, true);
        replies = new Replies(socket.getOutputStream());
      } else if (request == TLS_REQUEST || request == GSS_REQUEST) {
        socket.getOutputStream().write('N');
      } else {
        return startUp(request, message);
      }
    }
  }

  private Map<String, String> startUp(int version, Message message) throws IOException {
    if (version >>> Short.SIZE != MAJOR_VERSION) {
      throw new WireException(
          "0A000", "unsupported frontend protocol: this server speaks version 3.0");
    }
    if (tls != null && !(socket instanceof SSLSocket)) {
      throw new WireException(
          "28000", "this server needs TLS. Connect with sslmode=require or sslmode=verify-full");
    }
    Map<String, String> parameters = new LinkedHashMap<>();
    List<String> extensions = new ArrayList<>();
    for (String name = message.string(); !name.isEmpty(); name = message.string()) {
      String value = message.string();
      if (name.startsWith("_pq_.")) {
        extensions.add(name);
      } else {
        parameters.put(name, value);
      }
    }
    if ((short) version != 0 || !extensions.isEmpty()) {
      replies.protocolVersion(MAJOR_VERSION << Short.SIZE, extensions);
    }
    return parameters;
  }

  /** The exchange of RFC 5802, without channel binding. */
  Access.Login authenticate(Access access, String user) throws IOException {
    if (access.isOpen()) {
      return access::withoutCredentials;
    }
    replies.authentication(SASL, MECHANISM + "\0\0");
    Message initial = readAnswer();
    if (!initial.string().equals(MECHANISM)) {
      throw WireException.violation("the only way to log in is " + MECHANISM);
    }
    Matcher first = parse(CLIENT_FIRST, initial.slice(initial.int32()).rest());

    Access.Challenge challenge = access.challenge(user, socket.getInetAddress());
    byte[] random = new byte[NONCE_BYTES];
    RANDOM.nextBytes(random);
    String nonce = first.group(3) + base64(random);
    String serverFirst =
        "r=" + nonce + ",s=" + base64(challenge.salt()) + ",i=" + challenge.iterations();
    replies.authentication(SASL_CONTINUE, serverFirst);

    Matcher last = parse(CLIENT_FINAL, readAnswer().rest());
    if (!last.group(2).equals(base64(first.group(1).getBytes(UTF_8)))
        || !last.group(3).equals(nonce)) {
      throw WireException.violation("the SCRAM answer is not for this exchange");
    }
    String signed = first.group(2) + "," + serverFirst + "," + last.group(1);
    Access.Login login = challenge.answer(signed, Base64.getDecoder().decode(last.group(4)));
    replies.authentication(SASL_FINAL, "v=" + base64(challenge.serverSignature(signed)));
    return login;
  }

  private static Matcher parse(Pattern form, String message) {
    Matcher parts = form.matcher(message);
    if (!parts.matches()) {
      throw WireException.violation("malformed SCRAM message");
    }
    return parts;
  }

  private static String base64(byte[] bytes) {
    return Base64.getEncoder().encodeToString(bytes);
  }

  private Message readAnswer() throws IOException {
    if (new DataInputStream(socket.getInputStream()).readByte() != 'p') {
      throw WireException.violation("expected a SCRAM message");
    }
    return read('p');
  }

  /**
   * All that a browser can send, be it HTTP, TLS or STUN, starts with bytes that fail this limit.
   */
  private Message read(char type) throws IOException {
    DataInputStream input = new DataInputStream(socket.getInputStream());
    int length = input.readInt();
    if (length < Integer.BYTES || length > PostgresLimits.START_UP_MESSAGE_BYTES) {
      throw WireException.violation(
          "this port speaks PostgreSQL's protocol, whose start-up messages have at most "
              + PostgresLimits.START_UP_MESSAGE_BYTES
              + " bytes");
    }
    return Message.read(type, length - Integer.BYTES, input);
  }
}
