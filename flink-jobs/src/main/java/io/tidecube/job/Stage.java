package io.tidecube.job;

import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

/**
 * An operator with no Flink state. Whatever it holds, it must emit in {@link
 * #prepareSnapshotPreBarrier}, so that each barrier has all that came of the records before it
 * ahead of it, and nothing else.
 */
abstract class Stage extends AbstractStreamOperator<Parcel>
    implements OneInputStreamOperator<Parcel, Parcel> {
  abstract void accept(Parcel parcel) throws Exception;

  @Override
  public final void processElement(StreamRecord<Parcel> element) throws Exception {
    accept(element.getValue());
  }

  final void emit(Parcel parcel) {
    output.collect(new StreamRecord<>(parcel));
  }

  final int task() {
    return getRuntimeContext().getTaskInfo().getIndexOfThisSubtask();
  }

  final int tasks() {
    return getRuntimeContext().getTaskInfo().getNumberOfParallelSubtasks();
  }
}
