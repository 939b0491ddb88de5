package io.tidecube.files;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.Serializable;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A bucket, and a key or the start of one. */
public record S3Location(String bucket, String key) implements Serializable {
  public static final String SCHEME = "s3://";
  private static final Pattern URL = Pattern.compile("(?is)s3://([\\w.-]{3,255})(?:/(.*))?");

  /** Reads {@code s3://BUCKET/KEY}. The key is taken as it stands, with no escapes. */
  public static S3Location parse(String url) {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE, "A place in S3 must have the form s3://BUCKET/PATH.");
    }
    return new S3Location(parts.group(1), Objects.requireNonNullElse(parts.group(2), ""));
  }

  /** What has a relative path below this folder. */
  public S3Location resolve(String path) {
    return new S3Location(
        bucket, key.isEmpty() || key.endsWith("/") ? key + path : key + "/" + path);
  }

  @Override
  public String toString() {
    return SCHEME + bucket + "/" + key;
  }
}
