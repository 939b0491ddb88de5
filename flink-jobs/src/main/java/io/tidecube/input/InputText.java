package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.function.Predicate;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** The text of a user's file, unzipped if need be, with a name for messages. */
public record InputText(String name, Charset encoding, BufferedReader reader, InputStream bytes)
    implements AutoCloseable {
  /** How far {@link #peek} can look. */
  private static final int PEEK_CHARS = 1 << 20;

  private static final int[] GZIP = {0x1f, 0x8b};
  private static final int[] ZSTANDARD = {0x28, 0xb5, 0x2f, 0xfd};
  private static final int[] PARQUET = {'P', 'A', 'R', '1'};
  private static final int BUFFER_SIZE = 1 << 16;
  private static final int PEEK_BYTES = 4 * (PEEK_CHARS + BUFFER_SIZE);

  public static InputText open(String name, InputStream bytes, Charset encoding) {
    try {
      InputStream buffered = unzipped(bytes);
      if (startsWith(buffered, 'P', 'K', 3, 4) || startsWith(buffered, PARQUET)) {
        throw new TidecubeException(
            ErrorCode.INVALID_VALUE,
            name
                + " is a spreadsheet, a zip archive or a Parquet file. Save it as CSV or JSON Lines.");
      }
      buffered.mark(PEEK_BYTES);
      BOMInputStream text =
          BOMInputStream.builder()
              .setInputStream(buffered)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8,
                  ByteOrderMark.UTF_16LE,
                  ByteOrderMark.UTF_16BE,
                  ByteOrderMark.UTF_32LE,
                  ByteOrderMark.UTF_32BE)
              .get();
      Charset charset = text.hasBOM() ? Charset.forName(text.getBOMCharsetName()) : encoding;
      return new InputText(
          name,
          charset,
          new BufferedReader(new InputStreamReader(text, charset.newDecoder()), BUFFER_SIZE),
          buffered);
    } catch (IOException failure) {
      throw unreadable(name, encoding, failure);
    }
  }

  /** The bytes as they were before any gzip or Zstandard. */
  public static InputStream unzipped(InputStream bytes) throws IOException {
    InputStream buffered = new BufferedInputStream(bytes, BUFFER_SIZE);
    if (startsWith(buffered, ZSTANDARD)) {
      return new BufferedInputStream(new ZstdInputStreamNoFinalizer(buffered));
    }
    // The JDK's gzip would end at any member after which a pipe or socket has no bytes ready.
    return startsWith(buffered, GZIP)
        ? new BufferedInputStream(
            GzipCompressorInputStream.builder()
                .setInputStream(buffered)
                .setDecompressConcatenated(true)
                .get())
        : buffered;
  }

  /** Peeks at a stream that supports marks. */
  public static boolean isParquet(InputStream bytes) throws IOException {
    return startsWith(bytes, PARQUET);
  }

  /** Whether bytes start as gzip, Zstandard or Parquet do. */
  public static boolean isCompressed(byte[] head) throws IOException {
    InputStream bytes = new ByteArrayInputStream(head);
    return startsWith(bytes, GZIP) || startsWith(bytes, ZSTANDARD) || startsWith(bytes, PARQUET);
  }

  private static boolean startsWith(InputStream bytes, int... magic) throws IOException {
    bytes.mark(magic.length);
    int matched = 0;
    while (matched < magic.length && bytes.read() == magic[matched]) {
      matched++;
    }
    bytes.reset();
    return matched == magic.length;
  }

  /**
   * The first whole lines, left unread: up to the one that passes the test, or a million
   * characters.
   */
  String peek(Predicate<String> lastLine) {
    try {
      reader.mark(PEEK_CHARS + 1);
      StringBuilder text = new StringBuilder();
      int lineStart = 0;
      for (int next; text.length() < PEEK_CHARS && (next = reader.read()) >= 0; ) {
        text.append((char) next);
        if (next == '\n' || next == '\r') {
          if (lastLine.test(text.substring(lineStart))) {
            break;
          }
          lineStart = text.length();
        }
      }
      reader.reset();
      return text.toString();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  /** The whole text in UTF-8, which is not checked. So far it may only have been peeked at. */
  InputStream asUtf8() {
    try {
      if (encoding.equals(UTF_8)) {
        bytes.reset();
        return bytes;
      }
      return ReaderInputStream.builder().setReader(reader).setCharset(UTF_8).get();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  /** The next line, or null at the end. */
  public @Nullable String readLine() {
    try {
      return reader.readLine();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  /** All that is left, which must not be longer than a limit. */
  public String readAll(int maxCharacters) {
    try {
      char[] text = new char[maxCharacters + 1];
      int length = IOUtils.read(reader, text);
      if (length > maxCharacters) {
        throw new TidecubeException(
            ErrorCode.LIMIT_EXCEEDED,
            name + " has more than " + maxCharacters + " characters. Is it the right file?");
      }
      return new String(text, 0, length);
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  public TidecubeException invalid(long line, String problem) {
    return new TidecubeException(ErrorCode.INVALID_VALUE, name + ", line " + line + ": " + problem);
  }

  TidecubeException unreadable(IOException failure) {
    return unreadable(name, encoding, failure);
  }

  public static TidecubeException unreadable(String name, Charset encoding, IOException failure) {
    String problem =
        failure instanceof CharacterCodingException
            ? name
                + " is not "
                + encoding
                + " text. Save it as UTF-8, or name its encoding, as in --encoding windows-1252."
            : "Cannot read "
                + name
                + ": "
                + (failure instanceof EOFException ? "it is cut short" : failure.getMessage())
                + ".";
    return new TidecubeException(ErrorCode.INVALID_VALUE, problem, failure);
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }
}
