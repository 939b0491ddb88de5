package io.tidecube.catalog;

import java.util.Map;

/**
 * The ledger's entry for what a cube took from a file.
 *
 * @param content a hash of the file, unzipped
 * @param folders the columns that its path gave, as in {@code dt=2024-01-31/}
 * @param times the times whose events were taken
 * @param span from the first of those events to the last
 */
public record LoadedFile(
    String name,
    String content,
    Map<String, String> folders,
    TimeRanges times,
    RecordCounts counts,
    TimeRanges span) {
  /** Equal content is other data only in a folder that gives one of its columns another value. */
  public boolean agreesWith(Map<String, String> others) {
    return folders.entrySet().stream()
        .allMatch(
            folder ->
                others.getOrDefault(folder.getKey(), folder.getValue()).equals(folder.getValue()));
  }
}
