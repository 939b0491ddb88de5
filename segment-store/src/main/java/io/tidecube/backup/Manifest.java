package io.tidecube.backup;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tidecube.parquet.StoredFile;
import java.util.List;

/**
 * The last entry of a backup, which lists the others.
 *
 * @param created when the catalog was read, in ISO 8601
 * @param tables the catalog's tables
 */
public record Manifest(
    int format, String storeId, String created, List<String> tables, List<StoredFile> files) {
  static final String ENTRY = "manifest.json";

  /** A binary value is an object with this one key. */
  static final String BASE64 = "base64";

  static final JsonMapper JSON =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
                  .build())
          .build();

  static String entryOf(String table) {
    return "catalog/" + table + ".jsonl";
  }

  static String entryOf(StoredFile file) {
    return "files/" + file.path();
  }

  public long bytes() {
    return files.stream().mapToLong(StoredFile::bytes).sum();
  }
}
