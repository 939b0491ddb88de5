package io.tidecube.files;

import io.tidecube.environment.Secret;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * How to reach S3. What is left out comes from AWS's environment variables and profile.
 *
 * @param endpoint the URL of a server other than AWS's
 * @param pathStyle whether the bucket goes in the path rather than in the host name
 * @param instanceCredentials whether the machine's metadata service may be asked for credentials
 */
public record S3Access(
    @Nullable String endpoint,
    @Nullable String region,
    boolean pathStyle,
    @Nullable Keys keys,
    boolean instanceCredentials)
    implements Serializable {
  /** An access key. Its id is given as it is, or as a reference too. */
  public record Keys(String id, Secret secret) implements Serializable {}

  public S3Access {
    if (endpoint != null && !isPlainUrl(endpoint)) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE,
          "The S3 endpoint must have the form https://HOST:PORT or http://HOST:PORT, with no login.");
    }
  }

  private static boolean isPlainUrl(String text) {
    try {
      return text.matches("https?://[^@?#]+") && new URI(text).getHost() != null;
    } catch (URISyntaxException malformed) {
      return false;
    }
  }
}
