package io.tidecube.cli;

import com.fasterxml.jackson.databind.node.LongNode;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.InputText;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.ProxyInputStream;

/** A file named on the command line, where {@code -} is the standard input. */
record UserFile(String name, Terminal terminal) {
  InputText open(Charset encoding) {
    return InputText.open(shownName(), bytes(), encoding);
  }

  /** The bytes, with a bar that moves as they are read. Closing them clears it. */
  InputStream bytes(String doing) {
    Progress progress = new Progress(terminal);
    long size = canBeReadTwice() ? new File(name).length() : 0;
    return new ProxyInputStream(bytes()) {
      private long read;

      @Override
      protected void afterRead(int count) {
        read += Math.max(0, count);
        if (size > 0) {
          progress.show(doing, (double) read / (double) size);
        } else {
          progress.show(doing + " " + Table.size(LongNode.valueOf(read)));
        }
      }

      @Override
      public void close() throws IOException {
        progress.close();
        super.close();
      }
    };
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
