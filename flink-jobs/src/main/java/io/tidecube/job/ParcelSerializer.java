package io.tidecube.job;

import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Carries parcels between the tasks of one job. Its bytes are never stored. */
final class ParcelSerializer extends TypeSerializerSingleton<Parcel> {
  @Override
  public void serialize(Parcel parcel, DataOutputView out) throws IOException {
    out.writeBoolean(parcel instanceof Parcel.Rows);
    if (parcel instanceof Parcel.Rows rows) {
      new EventsCodec().write(rows.events(), out);
    } else {
      byte[] bytes = JavaBytes.write(parcel);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  @Override
  public Parcel deserialize(DataInputView in) throws IOException {
    if (in.readBoolean()) {
      return new Parcel.Rows(new EventsCodec().read(in), 0);
    }
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return JavaBytes.read(bytes, Parcel.class);
  }

  @Override
  public Parcel deserialize(Parcel reuse, DataInputView in) throws IOException {
    return deserialize(in);
  }

  @Override
  public void copy(DataInputView in, DataOutputView out) throws IOException {
    serialize(deserialize(in), out);
  }

  @Override
  public Parcel copy(Parcel parcel) {
    return parcel;
  }

  @Override
  public Parcel copy(Parcel parcel, Parcel reuse) {
    return parcel;
  }

  @Override
  public boolean isImmutableType() {
    return true;
  }

  @Override
  public Parcel createInstance() {
    return Parcel.Receipt.NONE;
  }

  @Override
  public int getLength() {
    return -1;
  }

  @Override
  public TypeSerializerSnapshot<Parcel> snapshotConfiguration() {
    return new SimpleTypeSerializerSnapshot<>(ParcelSerializer::new) {};
  }
}
