package io.tidecube.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.access.Tls;
import java.net.HttpURLConnection;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Who a client says it is, and whom it trusts to be the server. */
public final class Credentials {
  static final Credentials NONE = from(Map.of());

  private final @Nullable String authorization;
  private final @Nullable SSLContext trust;

  private Credentials(@Nullable String authorization, @Nullable SSLContext trust) {
    this.authorization = authorization;
    this.trust = trust;
  }

  /**
   * Reads TIDECUBE_TOKEN, or else TIDECUBE_USER and TIDECUBE_PASSWORD, and TIDECUBE_CA. An empty
   * variable is not set.
   */
  public static Credentials from(Map<String, String> environment) {
    String token = environment.getOrDefault("TIDECUBE_TOKEN", "").strip();
    String basic =
        token.isEmpty()
            ? environment.getOrDefault("TIDECUBE_USER", "")
                + ":"
                + environment.getOrDefault("TIDECUBE_PASSWORD", "")
            : ":" + token;
    String authority = environment.getOrDefault("TIDECUBE_CA", "");
    return new Credentials(
        basic.equals(":")
            ? null
            : "Basic " + Base64.getEncoder().encodeToString(basic.getBytes(UTF_8)),
        authority.isEmpty() ? null : Tls.trusting(Path.of(authority)));
  }

  void present(HttpURLConnection connection) {
    if (authorization != null) {
      connection.setRequestProperty("Authorization", authorization);
    }
    if (trust != null && connection instanceof HttpsURLConnection secure) {
      secure.setSSLSocketFactory(trust.getSocketFactory());
    }
  }
}
