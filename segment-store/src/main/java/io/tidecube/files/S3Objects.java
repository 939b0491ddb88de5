package io.tidecube.files;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.RetryableException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.EncodingType;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A client of S3. It is thread-safe. A request is tried three times, and then fails with {@link
 * ErrorCode#UNAVAILABLE}.
 */
public final class S3Objects implements AutoCloseable {
  /** An object as it was when it was listed. */
  public record Listed(S3Location location, long bytes, String tag) {}

  private static final int PIECE_BYTES = 8 << 20;
  private static final int CHANGED = 412;
  private static final int PAST_THE_END = 416;

  private final SdkHttpClient http;
  private final AwsLogin login;
  private final S3Client client;

  public S3Objects(S3Access access) {
    // The JDK's own client cannot give up on a TLS connection that has stalled in a write.
    http =
        Apache5HttpClient.builder()
            .connectionTimeout(Duration.ofSeconds(3))
            .socketTimeout(Duration.ofSeconds(10))
            .useIdleConnectionReaper(false)
            .connectionMaxIdleTime(Duration.ofSeconds(5))
            .expectContinueEnabled(false)
            .build();
    try {
      login = new AwsLogin(access, http);
    } catch (TidecubeException failure) {
      http.close();
      throw failure;
    }
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClient(http)
            .region(login.region())
            .credentialsProvider(login)
            .defaultsMode(DefaultsMode.STANDARD)
            .forcePathStyle(access.pathStyle())
            // Uploads carry an MD5 instead, which every server understands.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
            // A socket has no time limit on writing.
            .overrideConfiguration(
                limits ->
                    limits
                        .apiCallAttemptTimeout(Duration.ofSeconds(30))
                        .retryStrategy(AwsRetryStrategy.standardRetryStrategy()));
    if (access.endpoint() == null) {
      builder.crossRegionAccessEnabled(access.region() == null);
    } else {
      builder.endpointOverride(URI.create(access.endpoint()));
    }
    client = builder.build();
  }

  /** The first objects whose keys start with the location's, but for the markers of folders. */
  public List<Listed> list(S3Location start, Predicate<String> wantedKey, long limit) {
    return call(
        "list",
        start,
        s3 ->
            s3
                .listObjectsV2Paginator(
                    list ->
                        list.bucket(start.bucket())
                            .prefix(start.key())
                            .encodingType(EncodingType.URL))
                .contents()
                .stream()
                .filter(object -> !object.key().endsWith("/") && wantedKey.test(object.key()))
                .limit(limit)
                .map(
                    object ->
                        new Listed(
                            new S3Location(start.bucket(), object.key()),
                            object.size(),
                            object.eTag()))
                .toList());
  }

  /** Copies an object a piece at a time. It fails if the object has changed since it was listed. */
  public void copy(Listed object, OutputStream out) throws IOException {
    for (long offset = 0; offset < object.bytes; offset += PIECE_BYTES) {
      int length = (int) Math.min(PIECE_BYTES, object.bytes - offset);
      byte[] piece = readUpTo(object.location, object.tag, offset, length);
      if (piece == null || piece.length != length) {
        throw new TidecubeException(
            ErrorCode.CONFLICT,
            object.location + " was changed or deleted while it was read. Run this again.");
      }
      out.write(piece);
    }
  }

  /** A range, or as much of it as the object has. Null if there is no such object with the tag. */
  byte @Nullable [] readUpTo(S3Location object, @Nullable String tag, long offset, int length) {
    GetObjectRequest request =
        GetObjectRequest.builder()
            .bucket(object.bucket())
            .key(object.key())
            .ifMatch(tag)
            .range("bytes=" + offset + "-" + (offset + length - 1))
            .build();
    try {
      return client.getObject(
          request,
          (reply, body) -> {
            if (reply.contentRange() == null && (offset > 0 || reply.contentLength() > length)) {
              throw new IOException("the server does not serve ranges");
            }
            byte[] bytes = new byte[Math.toIntExact(reply.contentLength())];
            try {
              if (body.readNBytes(bytes, 0, bytes.length) < bytes.length) {
                throw new EOFException("the reply was cut short");
              }
            } catch (IOException lost) {
              throw RetryableException.create(String.valueOf(lost.getMessage()), lost);
            }
            return bytes;
          });
    } catch (NoSuchKeyException missing) {
      return null;
    } catch (SdkException | UncheckedIOException failure) {
      int status = failure instanceof S3Exception reply ? reply.statusCode() : 0;
      if (status != CHANGED && status != PAST_THE_END) {
        throw unavailable("read", object, failure);
      }
      return status == CHANGED ? null : new byte[0];
    }
  }

  <T> T call(String verb, S3Location subject, Function<S3Client, T> request) {
    try {
      return request.apply(client);
    } catch (SdkException | UncheckedIOException failure) {
      throw unavailable(verb, subject, failure);
    }
  }

  private static TidecubeException unavailable(
      String verb, S3Location subject, RuntimeException failure) {
    String cause;
    String remedy = "Check the server and its address, and try again.";
    if (failure instanceof S3Exception reply) {
      String code = reply.awsErrorDetails() == null ? null : reply.awsErrorDetails().errorCode();
      cause = "it answered " + reply.statusCode() + (code == null ? "" : " " + code);
      if (reply.statusCode() == 403) {
        remedy = "Check the credentials, what they allow, and this machine's clock.";
      } else if (reply.statusCode() < 500 && !reply.isThrottlingException()) {
        remedy = "Check that the bucket exists, and its region, endpoint and path style.";
      }
    } else {
      Throwable root = failure;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      cause = root.getClass().getSimpleName() + ", " + root.getMessage();
    }
    return new TidecubeException(
        ErrorCode.UNAVAILABLE,
        "S3 failed to %s %s: %s. %s".formatted(verb, subject, cause, remedy),
        failure);
  }

  @Override
  public void close() {
    client.close();
    login.close();
    http.close();
  }
}
