package io.tidecube.parquet;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import io.tidecube.column.ByteWriter;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/**
 * A page being written. Each of its sections is a Zstandard frame of its own, so that bytes with
 * unlike statistics do not share an entropy table.
 */
final class Page implements AutoCloseable {
  private static final int MIN_SECTION_BYTES = 1024;

  // Codes repeat by chance, and a short match costs more than the codes that it stands for.
  private final ZstdCompressCtx compressor = new ZstdCompressCtx().setLevel(1).setMinMatch(7);
  private final ByteWriter out = new ByteWriter(1024);
  private final IntArrayList sectionEnds = new IntArrayList();
  private byte[] compressed = ByteArrays.EMPTY_ARRAY;

  ByteWriter out() {
    return out;
  }

  void endSection() {
    if (out.size() - (sectionEnds.isEmpty() ? 0 : sectionEnds.topInt()) >= MIN_SECTION_BYTES) {
      sectionEnds.add(out.size());
    }
  }

  /** Appends the page to a chunk and starts another. Gives its size before compression. */
  long writeTo(ByteArrayOutputStream chunk, PageHeader header) throws IOException {
    if (sectionEnds.isEmpty() || sectionEnds.topInt() < out.size()) {
      sectionEnds.add(out.size());
    }
    int length = 0;
    for (int section = 0, from = 0; section < sectionEnds.size(); section++) {
      int bytes = sectionEnds.getInt(section) - from;
      compressed =
          ByteArrays.grow(compressed, Math.toIntExact(length + Zstd.compressBound(bytes)), length);
      length +=
          compressor.compressByteArray(
              compressed, length, compressed.length - length, out.array(), from, bytes);
      from += bytes;
    }
    int start = chunk.size();
    Util.writePageHeader(
        header
            .setUncompressed_page_size(out.size())
            .setCompressed_page_size(length)
            .setCrc(ParquetFile.checksum(compressed, 0, length)),
        chunk);
    long uncompressedBytes = (long) chunk.size() - start + out.size();
    chunk.write(compressed, 0, length);
    out.truncate(0);
    sectionEnds.clear();
    return uncompressedBytes;
  }

  @Override
  public void close() {
    compressor.close();
  }
}
