package io.tidecube.files;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.Serializable;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a store's files are. It holds no secret. */
public sealed interface FilesAddress extends Serializable {
  /** The caller closes it. */
  FileStore open();

  /** A folder that every process of the store sees under this absolute path. */
  record Local(String folder) implements FilesAddress {
    @Override
    public FileStore open() {
      return new LocalFileStore(Path.of(folder));
    }
  }

  /** A folder in a bucket. Without a cache, every read is a request. */
  record S3(S3Location location, S3Access access, @Nullable Cache cache) implements FilesAddress {
    @Override
    public FileStore open() {
      S3FileStore files = new S3FileStore(new S3Objects(access), location);
      return cache == null ? files : CachedFileStore.over(files, cache);
    }
  }

  /** A local folder, which processes may share, and how much each of them may keep in it. */
  record Cache(String folder, long maxBytes) implements Serializable {
    public Cache {
      if (maxBytes <= 0) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "The cache's size must be above 0. For no cache, leave it out.");
      }
    }
  }
}
