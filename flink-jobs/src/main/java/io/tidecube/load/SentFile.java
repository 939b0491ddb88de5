package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputText;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One of the {@link SentFiles}.
 *
 * @param name its path on the sender's machine
 * @param path where this process keeps it, perhaps compressed
 * @param knownContent its {@link #content}, if that was seen as it arrived
 */
public record SentFile(String name, Path path, long bytes, @Nullable String knownContent) {
  /** What Hive and Spark write in a folder's name for NULL. */
  static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern FOLDER =
      Pattern.compile("(?<![^/\\\\])([^/\\\\=]++)=([^/\\\\]*+)(?=[/\\\\])");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  /** A hash of the content, unzipped. It is part of the stored format. */
  public String content() {
    if (knownContent != null) {
      return knownContent;
    }
    HashStream128 hash = newHash();
    byte[] buffer = new byte[1 << 16];
    try (InputStream stored = Files.newInputStream(path);
        InputStream content = InputText.unzipped(stored)) {
      for (int read; (read = content.read(buffer)) >= 0; ) {
        hash.putBytes(buffer, 0, read);
      }
    } catch (IOException failure) {
      throw InputText.unreadable(name, UTF_8, failure);
    }
    return contentOf(hash);
  }

  static HashStream128 newHash() {
    return Hashing.xxh3_128().hashStream();
  }

  static String contentOf(HashStream128 hash) {
    return HexFormat.of().formatHex(hash.get().toByteArray());
  }

  /** The values in folders such as {@code dt=2024-01-31/}, by {@link ExpectedColumn#key}. */
  public Map<String, String> folders() {
    Map<String, String> folders = new TreeMap<>();
    FOLDER
        .matcher(name)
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
