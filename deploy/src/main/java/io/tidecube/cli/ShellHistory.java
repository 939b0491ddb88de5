package io.tidecube.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.impl.history.DefaultHistory;

/** What was typed in the SQL shell, less whatever looks as if it holds a secret. */
final class ShellHistory extends DefaultHistory {
  private static final Pattern SECRET =
      Pattern.compile(
          "(?i)(?<![a-z])(password|passwd|secret|identified\\s+by)(?!\\w)|tct_[0-9a-f]{12}|://[^\\s/:]*:[^\\s/@]+@");

  private final String password;

  ShellHistory(Map<String, String> environment) {
    password = environment.getOrDefault("TIDECUBE_PASSWORD", "");
  }

  /** Makes the file ready, for its owner alone. Empty if no history is to be kept. */
  static Optional<Path> privateFile(Map<String, String> environment) throws IOException {
    String chosen = environment.get("TIDECUBE_HISTORY");
    String state = environment.getOrDefault("XDG_STATE_HOME", "");
    String home = environment.getOrDefault("HOME", "");
    if (chosen == null ? state.isEmpty() && home.isEmpty() : chosen.isEmpty()) {
      return Optional.empty();
    }
    Path file =
        chosen != null
            ? Path.of(chosen).toAbsolutePath()
            : Path.of(state.isEmpty() ? home + "/.local/state" : state, "tidecube", "sql-history")
                .toAbsolutePath();
    var ownerOnly = PosixFilePermissions.fromString("rw-------");
    if (!Files.exists(file)) {
      Files.createDirectories(
          requireNonNull(file.getParent()),
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      Files.createFile(file, PosixFilePermissions.asFileAttribute(ownerOnly));
    }
    if (!Files.isRegularFile(file)) {
      return Optional.empty();
    }
    Files.setPosixFilePermissions(file, ownerOnly);
    return Optional.of(file);
  }

  @Override
  public void add(Instant time, String line) {
    if (!SECRET.matcher(line).find() && (password.isEmpty() || !line.contains(password))) {
      super.add(time, line);
    }
  }
}
