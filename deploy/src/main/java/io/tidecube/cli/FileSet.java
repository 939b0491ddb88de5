package io.tidecube.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tidecube.client.ApiClient;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.files.S3Access;
import io.tidecube.files.S3Location;
import io.tidecube.files.S3Objects;
import io.tidecube.load.Upload;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The files that names, folders and globs on a command line stand for, each once. They are on a
 * disk or in S3, and this process reads them either way, so the server's access is never used.
 */
final class FileSet implements AutoCloseable {
  private record Member(String name, long bytes, ApiClient.Body content) {}

  private static final Pattern GLOB = Pattern.compile("[*?\\[{\\\\]");
  private static final int BUFFER_BYTES = 1 << 18;

  private final Supplier<S3Access> access;
  private final Map<String, Member> byName = new LinkedHashMap<>();
  private @Nullable S3Objects s3;

  FileSet(Supplier<S3Access> access) {
    this.access = access;
  }

  void add(String name) {
    List<Member> found;
    try {
      found =
          name.regionMatches(true, 0, S3Location.SCHEME, 0, S3Location.SCHEME.length())
              ? inS3(S3Location.parse(name))
              : onDisk(name);
    } catch (IOException
        | UncheckedIOException
        | PatternSyntaxException
        | InvalidPathException failure) {
      throw new TidecubeException(
          ErrorCode.INVALID_VALUE, "Cannot list " + name + ": " + failure.getMessage(), failure);
    }
    if (found.isEmpty()) {
      throw new TidecubeException(
          ErrorCode.NOT_FOUND,
          "There is no file at " + name + ". Name a file, a folder that holds some, or a glob.");
    }
    found.forEach(member -> byName.putIfAbsent(member.name, member));
    if (byName.size() > Upload.MAX_FILES) {
      throw new TidecubeException(
          ErrorCode.LIMIT_EXCEEDED,
          "One job takes at most " + Upload.MAX_FILES + " files. Name fewer at a time.");
    }
  }

  private static List<Member> onDisk(String name) throws IOException {
    List<Member> members = new ArrayList<>();
    for (Path file : expand(name)) {
      if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "Cannot read "
                + file
                + ". Check its permissions, or if it is a pipe, save it as a file first.");
      }
      members.add(new Member(file.toString(), Files.size(file), out -> copy(file, out)));
    }
    return members;
  }

  private static void copy(Path file, OutputStream out) throws IOException {
    byte[] buffer = new byte[BUFFER_BYTES];
    try (InputStream in = Files.newInputStream(file)) {
      for (int read; (read = in.read(buffer)) >= 0; ) {
        out.write(buffer, 0, read);
      }
    }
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
    return GLOB.matcher(glob.getName(0).toString()).find()
        ? below(base, matcher(glob.toString()))
        : List.of();
  }

  private static List<Path> below(Path folder, PathMatcher wanted) throws IOException {
    try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(
              file ->
                  !Files.isDirectory(file)
                      && wanted.matches(folder.relativize(file))
                      && !hidden(folder.relativize(file).toString()))
          .sorted()
          .toList();
    }
  }

  /** As on a disk, a name stands for itself before it is taken as a glob. */
  private List<Member> inS3(S3Location named) {
    String key = named.key();
    String folder = named.resolve("").key();
    List<Member> found =
        list(
            named,
            other ->
                other.equals(key)
                    || (other.startsWith(folder) && !hidden(other.substring(folder.length()))));
    Matcher wildcard = GLOB.matcher(key);
    if (!found.isEmpty() || !wildcard.find()) {
      return found;
    }
    int base = key.lastIndexOf('/', wildcard.start()) + 1;
    PathMatcher wanted = matcher(key.substring(base).replaceFirst("/$", ""));
    return list(
        new S3Location(named.bucket(), key.substring(0, wildcard.start())),
        other -> wanted.matches(Path.of(other.substring(base))) && !hidden(other.substring(base)));
  }

  private List<Member> list(S3Location start, Predicate<String> wantedKey) {
    S3Objects objects = s3 == null ? new S3Objects(access.get()) : s3;
    s3 = objects;
    List<S3Objects.Listed> listed = objects.list(start, wantedKey, Upload.MAX_FILES + 1);
    return listed.stream()
        .map(it -> new Member(it.location().toString(), it.bytes(), out -> objects.copy(it, out)))
        .toList();
  }

  /**
   * As in a shell, two stars and a slash also stand for no folder at all. A folder that matches
   * gives its files.
   */
  private static PathMatcher matcher(String glob) {
    return FileSystems.getDefault()
        .getPathMatcher("glob:" + glob.replace("**/", "{**/,}") + "{,/**}");
  }

  /**
   * What Spark and Hive leave out: _SUCCESS, _temporary/, .crc files, folder markers and the like.
   */
  private static boolean hidden(String relativePath) {
    return Stream.of(relativePath.split("/", -1))
        .anyMatch(step -> step.matches("\\..*|_[^=]*|.*_\\$folder\\$"));
  }

  long bytes() {
    return Math.max(1, byName.values().stream().mapToLong(Member::bytes).sum());
  }

  /** Writes them as a tar archive, under their whole names, and tells the share that is written. */
  void writeTo(OutputStream out, DoubleConsumer progress) throws IOException {
    double total = (double) bytes();
    TarArchiveOutputStream archive =
        new TarArchiveOutputStream(new BufferedOutputStream(out, BUFFER_BYTES), UTF_8.name());
    archive.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
    archive.setBigNumberMode(TarArchiveOutputStream.BIGNUMBER_POSIX);
    archive.setAddPaxHeadersForNonAsciiNames(true);
    OutputStream counted =
        new FilterOutputStream(archive) {
          private long sent;

          @Override
          public void write(byte[] bytes, int offset, int length) throws IOException {
            archive.write(bytes, offset, length);
            sent += length;
            progress.accept((double) sent / total);
          }
        };
    for (Member member : byName.values()) {
      TarArchiveEntry entry = new TarArchiveEntry(member.name, true);
      entry.setSize(member.bytes);
      archive.putArchiveEntry(entry);
      member.content.writeTo(counted);
      archive.closeArchiveEntry();
    }
    archive.close();
  }

  @Override
  public void close() {
    if (s3 != null) {
      s3.close();
    }
  }
}
