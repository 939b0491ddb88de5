package io.tidecube.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rejects packed and compressed, so that a flood of them costs the catalog few rows. */
public final class RejectBatch implements Serializable {
  private static final int MAX_RAW_BYTES = 1 << 20;
  private static final int COMPRESSION_LEVEL = 1;

  private final int size;
  private final byte[] packed;

  /** Takes what {@link #size} and {@link #packed} gave. */
  public RejectBatch(int size, byte[] packed) {
    this.size = size;
    this.packed = packed;
  }

  /** Packs rejects, in order, into batches of about a megabyte before compression. */
  public static List<RejectBatch> pack(List<Reject> rejects) {
    List<RejectBatch> batches = new ArrayList<>();
    ByteArrayOutputStream raw = new ByteArrayOutputStream();
    DataOutputStream out = new DataOutputStream(raw);
    try {
      for (int first = 0, end = 1; end <= rejects.size(); end++) {
        Reject reject = rejects.get(end - 1);
        out.writeInt(reject.partition());
        out.writeLong(reject.offset());
        write(out, reject.key());
        write(out, reject.value());
        write(out, reject.reason().getBytes(UTF_8));
        if (raw.size() >= MAX_RAW_BYTES || end == rejects.size()) {
          batches.add(
              new RejectBatch(end - first, Zstd.compress(raw.toByteArray(), COMPRESSION_LEVEL)));
          raw.reset();
          first = end;
        }
      }
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return batches;
  }

  private static void write(DataOutputStream out, byte @Nullable [] bytes) throws IOException {
    out.writeInt(bytes == null ? -1 : bytes.length);
    if (bytes != null) {
      out.write(bytes);
    }
  }

  static List<Reject> unpack(byte[] packed) {
    ByteBuffer in =
        ByteBuffer.wrap(Zstd.decompress(packed, Math.toIntExact(Zstd.getFrameContentSize(packed))));
    List<Reject> rejects = new ArrayList<>();
    while (in.hasRemaining()) {
      int partition = in.getInt();
      long offset = in.getLong();
      int keyLength = in.getInt();
      byte[] key = keyLength < 0 ? null : read(in, keyLength);
      byte[] value = read(in, in.getInt());
      rejects.add(
          new Reject(partition, offset, key, value, new String(read(in, in.getInt()), UTF_8)));
    }
    return rejects;
  }

  private static byte[] read(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  public int size() {
    return size;
  }

  public byte[] packed() {
    return packed;
  }
}
