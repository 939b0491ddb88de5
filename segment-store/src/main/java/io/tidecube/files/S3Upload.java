package io.tidecube.files;

import io.tidecube.error.TidecubeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.NoSuchUploadException;

/**
 * Writes one object, and holds at most one part of it in memory. A small object takes one request.
 * After a failure nothing more is sent, so an object never appears with a part left out.
 */
final class S3Upload extends OutputStream {
  static final int PART_BYTES = 8 << 20;

  private final S3Objects objects;
  private final S3Location target;
  private final List<CompletedPart> parts = new ArrayList<>();
  private byte[] buffer = new byte[0];
  private int size;
  private @Nullable String uploadId;
  private boolean failed;
  private boolean closed;

  S3Upload(S3Objects objects, S3Location target) {
    this.objects = objects;
    this.target = target;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (failed || closed) {
      throw new IOException("The upload of " + target + " has ended");
    }
    for (int done = 0; done < length; ) {
      if (size == PART_BYTES) {
        orAbort(this::sendPart);
      }
      int count = Math.min(length - done, PART_BYTES - size);
      if (size + count > buffer.length) {
        buffer = Arrays.copyOf(buffer, Math.min(PART_BYTES, Math.max(size + count, 2 * size)));
      }
      System.arraycopy(bytes, offset + done, buffer, size, count);
      size += count;
      done += count;
    }
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      if (failed) {
        throw new IOException("The upload of " + target + " had failed");
      }
      orAbort(uploadId == null ? this::sendWhole : this::complete);
    }
  }

  private void sendWhole() {
    objects.call(
        "write",
        target,
        s3 ->
            s3.putObject(
                put -> put.bucket(target.bucket()).key(target.key()).contentMD5(md5()), body()));
  }

  private void sendPart() {
    if (uploadId == null) {
      uploadId =
          objects
              .call(
                  "write",
                  target,
                  s3 ->
                      s3.createMultipartUpload(it -> it.bucket(target.bucket()).key(target.key())))
              .uploadId();
    }
    int number = parts.size() + 1;
    String tag =
        objects
            .call(
                "write",
                target,
                s3 ->
                    s3.uploadPart(
                        part ->
                            part.bucket(target.bucket())
                                .key(target.key())
                                .uploadId(uploadId)
                                .partNumber(number)
                                .contentMD5(md5()),
                        body()))
            .eTag();
    parts.add(CompletedPart.builder().partNumber(number).eTag(tag).build());
    size = 0;
  }

  private void complete() {
    sendPart();
    objects.call(
        "write",
        target,
        s3 ->
            s3.completeMultipartUpload(
                end ->
                    end.bucket(target.bucket())
                        .key(target.key())
                        .uploadId(uploadId)
                        .multipartUpload(all -> all.parts(parts))));
  }

  private void orAbort(Runnable step) {
    failed = true;
    try {
      step.run();
      failed = false;
    } catch (TidecubeException failure) {
      try {
        if (uploadId != null) {
          abort(objects, target, uploadId);
        }
      } catch (TidecubeException leftToTheSweeper) {
        failure.addSuppressed(leftToTheSweeper);
      }
      throw failure;
    }
  }

  /** Frees the parts of an upload, unless it has ended. */
  static void abort(S3Objects objects, S3Location target, String uploadId) {
    try {
      objects.call(
          "abort the upload of",
          target,
          s3 ->
              s3.abortMultipartUpload(
                  it -> it.bucket(target.bucket()).key(target.key()).uploadId(uploadId)));
    } catch (TidecubeException failure) {
      if (!(failure.getCause() instanceof NoSuchUploadException)) {
        throw failure;
      }
    }
  }

  private RequestBody body() {
    return RequestBody.fromContentProvider(
        () -> new ByteArrayInputStream(buffer, 0, size), size, "application/octet-stream");
  }

  private String md5() {
    try {
      MessageDigest digest = MessageDigest.getInstance("MD5");
      digest.update(buffer, 0, size);
      return Base64.getEncoder().encodeToString(digest.digest());
    } catch (NoSuchAlgorithmException missing) {
      throw new IllegalStateException(missing);
    }
  }
}
