package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** The files that names, folders and globs on a command line stand for, each once. */
record FileSet(List<Path> files) {
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");
  private static final int BUFFER_BYTES = 1 << 18;

  static FileSet of(List<String> names) {
    Set<Path> files = new LinkedHashSet<>();
    for (String name : names) {
      try {
        List<Path> found = expand(name);
        if (found.isEmpty()) {
          throw new TidecubeException(
              ErrorCode.NOT_FOUND,
              "There is no file at "
                  + name
                  + ". Name a file, a folder that holds some, or a glob.");
        }
        files.addAll(found);
      } catch (IOException | UncheckedIOException | PatternSyntaxException failure) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE, "Cannot list " + name + ": " + failure.getMessage(), failure);
      }
    }
    for (Path file : files) {
      if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "Cannot read "
                + file
                + ". Check its permissions, or if it is a pipe, save it as a file first.");
      }
    }
    return new FileSet(List.copyOf(files));
  }

  private static List<Path> expand(String name) throws IOException {
    Path path = Path.of(name).toAbsolutePath().normalize();
    if (Files.exists(path)) {
      return Files.isDirectory(path) ? below(path, file -> true) : List.of(path);
    }
    Path base = path;
    while (!Files.exists(base)) {
      base = requireNonNull(base.getParent());
    }
    Path glob = base.relativize(path);
    if (!GLOB.matcher(glob.getName(0).toString()).find()) {
      return List.of();
    }
    // As in a shell, **/ also stands for no folder at all. A folder that matches gives its files.
    PathMatcher matcher =
        FileSystems.getDefault()
            .getPathMatcher("glob:" + glob.toString().replace("**/", "{**/,}") + "{,/**}");
    return below(base, matcher);
  }

  /** Leaves out what Spark and Hive do: _SUCCESS, _temporary/, .crc files and the like. */
  private static List<Path> below(Path folder, PathMatcher wanted) throws IOException {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(
              file ->
                  !Files.isDirectory(file)
                      && wanted.matches(folder.relativize(file))
                      && !hidden(folder.relativize(file)))
          .sorted()
          .toList();
    }
  }

  private static boolean hidden(Path path) {
    return IntStream.range(0, path.getNameCount())
        .anyMatch(step -> path.getName(step).toString().matches("\\..*|_[^=]*"));
  }

  long bytes() {
    return Math.max(1, files.stream().mapToLong(file -> file.toFile().length()).sum());
  }

  /** Writes them as a tar archive, under their whole paths, and tells the share that is written. */
  void writeTo(OutputStream out, DoubleConsumer progress) throws IOException {
    double total = (double) bytes();
    TarArchiveOutputStream archive =
        new TarArchiveOutputStream(new BufferedOutputStream(out, BUFFER_BYTES), UTF_8.name());
    archive.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    archive.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    byte[] buffer = new byte[BUFFER_BYTES];
    long sent = 0;
    for (Path file : files) {
      TarArchiveEntry entry = new TarArchiveEntry(file.toString(), true);
      entry.setSize(Files.size(file));
      archive.putArchiveEntry(entry);
      try (InputStream in = Files.newInputStream(file)) {
        for (int read; (read = in.read(buffer)) >= 0; ) {
          archive.write(buffer, 0, read);
          sent += read;
          progress.accept((double) sent / total);
        }
      }
      archive.closeArchiveEntry();
    }
    archive.close();
  }
}
