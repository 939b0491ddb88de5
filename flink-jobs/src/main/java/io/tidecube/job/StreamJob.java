package io.tidecube.job;

import io.tidecube.catalog.Writer;
import io.tidecube.column.Field;
import io.tidecube.cube.Cube;
import io.tidecube.dictionary.Shards;
import io.tidecube.kafka.Topic;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/**
 * The job of one writer, over a fixed set of partitions whose offsets are in the catalog. It never
 * restarts itself: after any failure, a new writer starts a new job from the catalog.
 */
public record StreamJob(JobServices.Address address, Writer.Ingestion writer, Topic topic)
    implements Serializable {
  /** Between commits while new events are waiting to be seen. */
  private static final Duration PROMPT = Duration.ofMillis(400);

  /** Between checkpoints while idle, when they write nothing, and while far behind. */
  private static final Duration RELAXED = Duration.ofSeconds(4);

  /**
   * The job, with a task for each partition up to a limit. Tasks in one process share each
   * dictionary. Others own some of its shards, and rows are shuffled to them.
   */
  public StreamGraph graph(int maxParallelism, boolean oneProcess) {
    int parallelism = Math.min(maxParallelism, Math.min(topic.partitions(), Shards.COUNT));
    StreamExecutionEnvironment flink = new StreamExecutionEnvironment(settings(parallelism));
    flink.setBufferTimeout(0);
    ParcelType type = new ParcelType();
    DataStream<Parcel> parcels =
        flink
            .fromSource(new TopicSource(this), WatermarkStrategy.noWatermarks(), "read", type)
            .uid("read")
            .transform("account", type, new ReceiptStage());
    boolean sharded = parallelism > 1 && !oneProcess;
    for (Field field : sharded ? cube().distinctFields() : List.<Field>of()) {
      parcels =
          parcels
              .transform("route " + field, type, new ShardRouter(field))
              .partitionCustom((task, tasks) -> task, Parcel::task)
              .transform("number " + field, type, new DictionaryStage(this, field));
    }
    parcels
        .transform("roll up", type, new RollupStage(this, sharded))
        .transform("commit", type, new Committer(this))
        .forceNonParallel();
    return flink.getStreamGraph();
  }

  private Configuration settings(int parallelism) {
    return new Configuration()
        .set(PipelineOptions.NAME, cube().name() + ", epoch " + writer.epoch())
        .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
        .set(PipelineOptions.OBJECT_REUSE, true)
        .set(PipelineOptions.GENERIC_TYPES, false)
        .set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ZERO)
        .set(RestartStrategyOptions.RESTART_STRATEGY, "disable")
        .set(CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE, CheckpointingMode.EXACTLY_ONCE)
        .set(CheckpointingOptions.ENABLE_UNALIGNED, false)
        .set(CheckpointingOptions.CHECKPOINT_STORAGE, "jobmanager")
        .set(CheckpointingOptions.MIN_PAUSE_BETWEEN_CHECKPOINTS, Duration.ZERO)
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, PROMPT)
        .set(CheckpointingOptions.CHECKPOINTING_INTERVAL_DURING_BACKLOG, RELAXED);
  }

  Cube cube() {
    return writer.cube();
  }
}
