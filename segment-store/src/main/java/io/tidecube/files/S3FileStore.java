package io.tidecube.files;

import io.tidecube.error.TidecubeException;
import java.io.EOFException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * A {@link FileStore} in a folder of a bucket. An upload that was never completed is listed as an
 * empty file, and deleting that aborts it.
 */
final class S3FileStore implements FileStore {
  private static final Logger LOG = LoggerFactory.getLogger(S3FileStore.class);

  private final S3Objects objects;
  private final S3Location root;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** The ids of the uploads that the last listing of their folder found, by path. */
  private final Map<String, List<String>> unfinished = new ConcurrentHashMap<>();

  S3FileStore(S3Objects objects, S3Location folder) {
    this.objects = objects;
    root = folder.resolve("");
  }

  S3Location locationOf(String path) {
    return root.resolve(path);
  }

  @Override
  public OutputStream create(String path) {
    return new S3Upload(objects, locationOf(path));
  }

  @Override
  public byte[] read(String path, long offset, int length) {
    byte[] bytes = length == 0 ? new byte[0] : readUpTo(path, offset, length);
    if (bytes.length < length) {
      throw cutShort(path);
    }
    return bytes;
  }

  /** A range, or as much of it as the file has. */
  byte[] readUpTo(String path, long offset, int length) {
    byte[] bytes = objects.readUpTo(locationOf(path), null, offset, length);
    if (bytes == null) {
      throw new UncheckedIOException(new NoSuchFileException(locationOf(path) + " is missing"));
    }
    return bytes;
  }

  UncheckedIOException cutShort(String path) {
    return new UncheckedIOException(new EOFException(locationOf(path) + " is cut short"));
  }

  @Override
  public void delete(String path) {
    S3Location file = locationOf(path);
    unfinished.getOrDefault(path, List.of()).forEach(id -> S3Upload.abort(objects, file, id));
    unfinished.remove(path);
    objects.call(
        "delete", file, s3 -> s3.deleteObject(it -> it.bucket(file.bucket()).key(file.key())));
  }

  @Override
  public List<Entry> list(String folder) {
    S3Location start = locationOf(folder).resolve("");
    Map<String, List<String>> uploads =
        uploads(start).stream()
            .collect(
                Collectors.groupingBy(
                    upload -> pathOf(upload.key()),
                    Collectors.mapping(MultipartUpload::uploadId, Collectors.toList())));
    unfinished.keySet().removeIf(path -> path.startsWith(pathOf(start.key())));
    unfinished.putAll(uploads);
    Map<String, Long> sizes = new TreeMap<>();
    uploads.keySet().forEach(path -> sizes.put(path, 0L));
    objects
        .list(start, key -> true, Long.MAX_VALUE)
        .forEach(object -> sizes.put(pathOf(object.location().key()), object.bytes()));
    return sizes.entrySet().stream().map(it -> new Entry(it.getKey(), it.getValue())).toList();
  }

  private String pathOf(String key) {
    return key.substring(root.key().length());
  }

  private List<MultipartUpload> uploads(S3Location start) {
    try {
      return objects.call(
          "list the uploads in",
          start,
          s3 ->
              s3
                  .listMultipartUploadsPaginator(
                      it -> it.bucket(start.bucket()).prefix(start.key()))
                  .uploads()
                  .stream()
                  .filter(upload -> upload.key().startsWith(start.key()))
                  .toList());
    } catch (TidecubeException failure) {
      boolean refused =
          failure.getCause() instanceof S3Exception reply
              && (reply.statusCode() == 403 || reply.statusCode() == 501);
      if (!refused) {
        throw failure;
      }
      if (!warned.getAndSet(true)) {
        LOG.warn("{} Until then, abandoned uploads are not swept.", failure.getMessage());
      }
      return List.of();
    }
  }

  @Override
  public void close() {
    objects.close();
  }
}
