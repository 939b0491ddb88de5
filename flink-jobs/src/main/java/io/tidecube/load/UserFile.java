package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputFile;
import io.tidecube.input.InputOptions;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file to load. Its name is only ever shown and read for folders, and never used as a path. */
public sealed interface UserFile permits SentFile, ArrivingFile {
  /** What Hive and Spark write in a folder's name for NULL. */
  String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

  Pattern FOLDER = Pattern.compile("(?<![^/\\\\])([^/\\\\=]++)=([^/\\\\]*+)(?=[/\\\\])");
  Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  /** Its path on the sender's machine. */
  String name();

  InputFile open(InputOptions options, List<ExpectedColumn> expected);

  /** A hash of the content, unzipped. It is part of the stored format. */
  String content();

  /** The values in folders such as {@code dt=2024-01-31/}, by {@link ExpectedColumn#key}. */
  default Map<String, String> folders() {
    Map<String, String> folders = new TreeMap<>();
    FOLDER
        .matcher(name())
        .results()
        .forEach(
            folder ->
                folders.put(
                    ExpectedColumn.key(unescape(folder.group(1))), unescape(folder.group(2))));
    return folders;
  }

  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(escapes -> Matcher.quoteReplacement(URLDecoder.decode(escapes.group(), UTF_8)));
  }
}
