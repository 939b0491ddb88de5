package io.tidecube.cube;

import io.tidecube.error.TidecubeException;
import java.util.function.Function;

/** A kind of YAML file other than a cube's, which is read by the same rules. */
public final class SettingsFile {
  private SettingsFile() {}

  /**
   * What a reader makes of the text. Errors give the line, and speak of this kind of file.
   *
   * @param kind one capitalized word, such as Lookup
   * @param needs what an empty file is told that it needs
   */
  public static <T> T read(String text, String kind, String needs, Function<Setting, T> reader) {
    try {
      return reader.apply(YamlReader.read(text));
    } catch (TidecubeException fault) {
      // Settings word their errors for the usual kind of file.
      throw new TidecubeException(
          fault.code(),
          String.valueOf(fault.getMessage())
              .replace("Cube file", kind + " file")
              .replace("cube file", Setting.fold(kind) + " file")
              .replace("a name, a source and a time", needs),
          fault);
    }
  }
}
