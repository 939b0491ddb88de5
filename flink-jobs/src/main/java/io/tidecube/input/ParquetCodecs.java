package io.tidecube.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Decompresses the pages of users' Parquet files, where the stock codecs would run Hadoop. */
final class ParquetCodecs implements CompressionCodecFactory {
  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        return codec == CompressionCodecName.UNCOMPRESSED
            ? page
            : BytesInput.from(expand(codec, page.toInputStream(), size));
      }

      @Override
      public void decompress(ByteBuffer page, int pageSize, ByteBuffer output, int size) {
        throw new UnsupportedOperationException("Pages are read on the heap");
      }

      @Override
      public void release() {}
    };
  }

  private static byte[] expand(CompressionCodecName codec, InputStream page, int size)
      throws IOException {
    if (size == 0) {
      return new byte[0];
    }
    return switch (codec) {
      case SNAPPY -> block(new SnappyDecompressor(), page, size);
      case LZ4_RAW -> block(new Lz4Decompressor(), page, size);
      case GZIP -> all(new GZIPInputStream(page), size);
      case ZSTD -> all(new ZstdInputStreamNoFinalizer(page), size);
      default ->
          throw new TidecubeException(
              ErrorCode.NOT_SUPPORTED,
              "is compressed with " + codec + ". Write it with snappy, zstd, gzip or lz4_raw.");
    };
  }

  private static byte[] block(Decompressor codec, InputStream page, int size) throws IOException {
    byte[] packed = page.readAllBytes();
    byte[] bytes = new byte[size];
    return Arrays.copyOf(bytes, codec.decompress(packed, 0, packed.length, bytes, 0, size));
  }

  private static byte[] all(InputStream bytes, int size) throws IOException {
    try (bytes) {
      return bytes.readNBytes(size);
    }
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("Users' files are only read");
  }

  @Override
  public void release() {}
}
