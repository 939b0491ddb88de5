package io.tidecube.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class InputTextTest {
  @Test
  void everyMemberOfAGzipFileIsReadThoughNoBytesAreReadyBetweenThem() throws IOException {
    InputStream pipe = new SequenceInputStream(gzip("one\n"), gzip("two\n"));
    assertThat(InputText.unzipped(pipe)).hasContent("one\ntwo\n");
  }

  private static InputStream gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return new ByteArrayInputStream(bytes.toByteArray());
  }
}
