package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each line that is not blank, as it is. Whether it is an event is for the cube to judge. Lines
 * stay bytes, since turning them into characters and back would cost as much as decoding the
 * events.
 */
final class JsonLines implements EventFile {
  private static final int MAX_LINE_BYTES = 128 << 20;
  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final InputText text;
  private final InputStream bytes;
  private byte[] buffer = new byte[1 << 18];
  private int start;
  private int filled;
  private boolean ascii;
  private boolean afterReturn;
  private long line;
  private long firstOddLine;

  JsonLines(InputText text) {
    this.text = text;
    bytes = text.asUtf8();
  }

  @Override
  public byte @Nullable [] next() {
    try {
      for (int end = endOfLine(); end > start || end < filled; end = endOfLine()) {
        int from = start;
        start = Math.min(filled, end + 1);
        boolean endsPair = afterReturn && end == from && buffer[end] == '\n';
        afterReturn = end < filled && buffer[end] == '\r';
        line += endsPair ? 0 : 1;
        byte[] event = event(from, end);
        if (event != null) {
          return event;
        }
      }
      return null;
    } catch (IOException failure) {
      throw text.unreadable(failure);
    }
  }

  /** Null for a blank line. */
  private byte @Nullable [] event(int lineStart, int end) throws CharacterCodingException {
    int from = lineStart;
    if (!ascii) {
      if (!Utf8.isWellFormed(buffer, from, end - from)) {
        throw new CharacterCodingException();
      }
      // Files that were joined carry their byte-order marks with them.
      from +=
          Arrays.equals(
                  buffer,
                  from,
                  Math.min(end, from + BYTE_ORDER_MARK.length),
                  BYTE_ORDER_MARK,
                  0,
                  BYTE_ORDER_MARK.length)
              ? BYTE_ORDER_MARK.length
              : 0;
    }
    if (end - from < 2 || buffer[from] != '{' || buffer[end - 1] != '}') {
      String stripped = new String(buffer, from, end - from, UTF_8).strip();
      if (stripped.isEmpty()) {
        return null;
      }
      if (firstOddLine == 0 && !(stripped.startsWith("{") && stripped.endsWith("}"))) {
        firstOddLine = line;
      }
    }
    return Arrays.copyOfRange(buffer, from, end);
  }

  /** The position of the line's end, which is {@link #filled} only at the end of the input. */
  private int endOfLine() throws IOException {
    ascii = true;
    for (int length = 0; ; length++) {
      length = plainAscii(start + length) - start;
      if (start + length == filled && !fill()) {
        return filled;
      }
      byte next = buffer[start + length];
      if (next == '\n' || next == '\r') {
        return start + length;
      }
      ascii &= next >= 0;
    }
  }

  /** Passes over eight bytes at a time while none is a control character or beyond ASCII. */
  private int plainAscii(int from) {
    int at = from;
    for (; at + Long.BYTES <= filled; at += Long.BYTES) {
      long word = (long) WORDS.get(buffer, at);
      long flagged = ((word - EACH_BYTE * ('\r' + 1)) | word) & (EACH_BYTE << 7);
      if (flagged != 0) {
        return at + Long.numberOfTrailingZeros(flagged) / Byte.SIZE;
      }
    }
    return at;
  }

  private boolean fill() throws IOException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, filled - start);
      filled -= start;
      start = 0;
    } else if (filled >= MAX_LINE_BYTES) {
      throw text.invalid(
          line + 1,
          "the line is longer than "
              + (MAX_LINE_BYTES >> 20)
              + " MiB. Put each event on a line of its own.");
    }
    buffer = ByteArrays.grow(buffer, filled + 1);
    int read = bytes.read(buffer, filled, buffer.length - filled);
    filled += Math.max(0, read);
    return read > 0;
  }

  @Override
  public long line() {
    return line;
  }

  @Override
  public List<String> notes() {
    return firstOddLine == 0
        ? List.of()
        : List.of(
            "Line "
                + firstOddLine
                + " is the first that is not one JSON object. A cube rejects such lines: see 'tidecube rejects'.");
  }
}
