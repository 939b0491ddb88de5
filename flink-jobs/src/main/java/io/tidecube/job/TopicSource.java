package io.tidecube.job;

import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * Reads a cube's topic from the catalog's offsets. Its checkpoints hold nothing that it reads back.
 */
record TopicSource(StreamJob job) implements Source<Parcel, PartitionSplit, Boolean> {
  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Parcel, PartitionSplit> createReader(SourceReaderContext context) {
    return new TopicReader(job, context);
  }

  @Override
  public SplitEnumerator<PartitionSplit, Boolean> createEnumerator(
      SplitEnumeratorContext<PartitionSplit> context) {
    return new PartitionAssigner(job, context);
  }

  @Override
  public SplitEnumerator<PartitionSplit, Boolean> restoreEnumerator(
      SplitEnumeratorContext<PartitionSplit> context, Boolean unused) {
    return createEnumerator(context);
  }

  @Override
  public SimpleVersionedSerializer<PartitionSplit> getSplitSerializer() {
    return new JavaSerializer<>(PartitionSplit.class);
  }

  @Override
  public SimpleVersionedSerializer<Boolean> getEnumeratorCheckpointSerializer() {
    return new JavaSerializer<>(Boolean.class);
  }

  private record JavaSerializer<T extends Serializable>(Class<T> type)
      implements SimpleVersionedSerializer<T> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(T value) throws IOException {
      return JavaBytes.write(value);
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
      return JavaBytes.read(bytes, type);
    }
  }
}
