package io.tidecube.cli;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputText;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file named on the command line, where {@code -} is the standard input. */
record UserFile(String name, Terminal terminal) {
  InputText open(Charset encoding) {
    return InputText.open(shownName(), bytes(), encoding);
  }

  String shownName() {
    return name.equals("-") ? "The input" : name;
  }

  InputStream bytes() {
    if (name.equals("-")) {
      return terminal.in();
    }
    try {
      return new FileInputStream(name);
    } catch (FileNotFoundException missing) {
      throw new TidecubeException(
          ErrorCode.NOT_FOUND, "Cannot open " + missing.getMessage() + ".", missing);
    }
  }

  boolean canBeReadTwice() {
    return !name.equals("-") && !name.startsWith("/dev/") && Files.isRegularFile(Path.of(name));
  }
}
