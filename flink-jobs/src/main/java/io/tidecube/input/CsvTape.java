package io.tidecube.input;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * Passes text on to a parser and remembers the latest, so that a line which the parser has refused
 * can be looked at, and another parser started after it. Lines count from 1.
 */
final class CsvTape extends Reader {
  private static final int SLACK_CHARS = 1 << 16;

  private final Reader source;
  private final StringBuilder kept = new StringBuilder();
  private long firstKeptLine = 1;
  private int position;
  private int forgetAt = SLACK_CHARS;

  CsvTape(Reader source) {
    this.source = source;
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    if (position < kept.length()) {
      int count = Math.min(length, kept.length() - position);
      kept.getChars(position, position + count, into, offset);
      position += count;
      return count;
    }
    int count = source.read(into, offset, length);
    kept.append(into, offset, Math.max(0, count));
    position = kept.length();
    return count;
  }

  /** Says that nothing before a line which has been read will be asked for. */
  void passed(long line) throws IOException {
    if (position > forgetAt) {
      forgetBefore(line);
    }
  }

  /** Gives a line without its ending, or null past the end, and forgets those before it. */
  @Nullable String line(long line) throws IOException {
    forgetBefore(line);
    return holds(0) ? kept.substring(0, endOfLine(0)) : null;
  }

  /** Has reading go on from the start of a line. */
  void rewindTo(long line) throws IOException {
    forgetBefore(line);
    position = 0;
  }

  private void forgetBefore(long line) throws IOException {
    int start = 0;
    for (; firstKeptLine < line; firstKeptLine++) {
      start = endOfLine(start);
      if (holds(start)) {
        start +=
            kept.charAt(start) == '\r' && holds(start + 1) && kept.charAt(start + 1) == '\n'
                ? 2
                : 1;
      }
    }
    kept.delete(0, start);
    position = Math.max(0, position - start);
    forgetAt = position + SLACK_CHARS;
  }

  /** A line that is too long for a row is cut short. */
  private int endOfLine(int start) throws IOException {
    int end = start;
    while (end - start <= CsvRows.MAX_ROW_CHARS
        && holds(end)
        && kept.charAt(end) != '\n'
        && kept.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  /** Reads ahead of the parser if need be. */
  private boolean holds(int at) throws IOException {
    if (at == kept.length()) {
      int next = source.read();
      if (next >= 0) {
        kept.append((char) next);
      }
    }
    return at < kept.length();
  }

  /** The source is not this reader's to close. */
  @Override
  public void close() {}
}
