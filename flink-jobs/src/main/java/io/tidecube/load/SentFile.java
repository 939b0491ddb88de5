package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputFile;
import io.tidecube.input.InputOptions;
import io.tidecube.input.InputText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of the {@link SentFiles}.
 *
 * @param path where this process keeps it, perhaps compressed
 * @param knownContent its {@link #content}, if that was seen as it arrived
 */
public record SentFile(String name, Path path, long bytes, @Nullable String knownContent)
    implements UserFile {
  @Override
  public InputFile open(InputOptions options, List<ExpectedColumn> expected) {
    return InputFile.open(path, name, options, expected);
  }

  @Override
  public String content() {
    if (knownContent != null) {
      return knownContent;
    }
    try (InputStream stored = Files.newInputStream(path);
        HashedStream content = new HashedStream(InputText.unzipped(stored))) {
      return content.finish();
    } catch (IOException failure) {
      throw InputText.unreadable(name, UTF_8, failure);
    }
  }
}
