package io.tidecube.catalog;

import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file's path names its store, its cube and its writer. With the store in it, a new catalog
 * beside the files of a lost one does not take them for orphans.
 */
final class FileNames {
  private static final Pattern PATH =
      Pattern.compile("[^/]+/([^/]+)/(?:epoch-(\\d{1,18})|lease-([0-9a-f]+))-.*");

  private FileNames() {}

  static String prefix(String storeId, Writer writer) {
    String owner =
        writer instanceof Writer.Ingestion stream
            ? "epoch-" + stream.epoch()
            : "lease-" + ((Writer.Leased) writer).lease();
    return storeId + "/" + writer.cubeUuid() + "/" + owner + "-";
  }

  /** Whether the path is a writer's, and that writer can never commit again. */
  static boolean writerIsFenced(String path, Map<String, Long> epochs, Set<String> leases) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      return false;
    }
    Long epoch = epochs.get(parts.group(1));
    return epoch == null
        || (parts.group(2) == null
            ? !leases.contains(parts.group(3))
            : Long.parseLong(parts.group(2)) < epoch);
  }
}
