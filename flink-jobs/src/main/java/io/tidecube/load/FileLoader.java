package io.tidecube.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.TextNode;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Reject;
import io.tidecube.catalog.TimeRanges;
import io.tidecube.cube.Cube;
import io.tidecube.decode.EventDecoder;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.input.ExpectedColumn;
import io.tidecube.input.InputFile;
import io.tidecube.input.InputOptions;
import io.tidecube.input.MalformedRowException;
import io.tidecube.segment.Lineage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;

/** Loads users' files into uncommitted segments of one cube, one file after another. */
public final class FileLoader implements AutoCloseable {
  /** What came of a file, and what the user should know of how it was read. */
  public record Read(Loaded loaded, List<String> notes) {}

  private static final int RECORDS_PER_REPORT = 4096;

  private final Catalog catalog;
  private final Cube cube;
  private final InputOptions options;
  private final Loader loader;

  public FileLoader(
      RunningJob job, CubeSnapshot cube, Lineage.Origin origin, InputOptions options) {
    this(job.catalog(), cube.cube(), options, job.loader(cube, origin));
  }

  /** Decodes as the given definition says, and closes the loader when it is closed. */
  public FileLoader(Catalog catalog, Cube cube, InputOptions options, Loader loader) {
    this.catalog = catalog;
    this.cube = cube;
    this.options = options;
    this.loader = loader;
  }

  /**
   * Loads the events at some times. It fails if most of the file's rows are rejected.
   *
   * @param progress is told the share of the file that has been read
   */
  public Read load(UserFile file, TimeRanges times, DoubleConsumer progress) {
    List<ExpectedColumn> inFile = new ArrayList<>();
    StringBuilder fromFolders = new StringBuilder();
    Map<String, String> folders = file.folders();
    for (ExpectedColumn column : ExpectedColumn.of(cube)) {
      String value = folders.get(ExpectedColumn.key(column.name()));
      if (value == null) {
        inFile.add(column);
      } else {
        fromFolders
            .append(',')
            .append(TextNode.valueOf(column.name()))
            .append(':')
            .append(
                value.isEmpty() || value.equals(UserFile.NULL_FOLDER)
                    ? "null"
                    : TextNode.valueOf(value));
      }
    }
    byte[] members = fromFolders.toString().getBytes(UTF_8);
    byte[] name = file.name().getBytes(UTF_8);
    try (InputFile input = file.open(options, inFile);
        Load load = loader.begin(times, () -> EventDecoder.ofFiles(cube, catalog, input.typed()))) {
      long records = 0;
      while (true) {
        try {
          byte[] event = input.next();
          if (event == null) {
            break;
          }
          load.add(
              input.typed() ? Reject.TYPED_FILE : Reject.FILE,
              input.line(),
              name,
              members.length == 0 ? event : with(event, members));
        } catch (MalformedRowException malformed) {
          load.reject(
              new Reject(Reject.FILE, input.line(), name, malformed.row(), malformed.reason()));
        }
        if (++records % RECORDS_PER_REPORT == 0) {
          progress.accept(input.progress());
        }
      }
      Loaded loaded = load.finish();
      Reject first = loaded.firstReject();
      if (first != null && 2 * loaded.counts().rejected() > records) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            "%s does not fit cube %s: %s of its %s rows are rejected. Mend the file or the cube. The first is %s %s. %s"
                .formatted(
                    file.name(),
                    cube.name(),
                    loaded.counts().rejected(),
                    records,
                    input.typed() ? "row" : "on line",
                    first.offset(),
                    first.reason()));
      }
      return new Read(loaded, input.notes());
    }
  }

  /** Ends a JSON object with more members, each after a comma. The last of a name counts. */
  private static byte[] with(byte[] object, byte[] members) {
    int close = lastNonBlank(object, object.length);
    if (close < 1 || object[close] != '}') {
      return object;
    }
    int before = lastNonBlank(object, close);
    int skipped = before >= 0 && object[before] == '{' ? 1 : 0;
    return ByteBuffer.allocate(close + members.length - skipped + 1)
        .put(object, 0, close)
        .put(members, skipped, members.length - skipped)
        .put((byte) '}')
        .array();
  }

  private static int lastNonBlank(byte[] text, int end) {
    int at = end - 1;
    while (at >= 0 && Character.isWhitespace(text[at])) {
      at--;
    }
    return at;
  }

  @Override
  public void close() {
    loader.close();
  }
}
