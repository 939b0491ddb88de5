package io.tidecube.job;

/** Sums a reader's receipts, so that one crosses the network for each barrier. */
final class ReceiptStage extends Stage {
  private Parcel.Receipt account = Parcel.Receipt.NONE;

  @Override
  void accept(Parcel parcel) {
    if (parcel instanceof Parcel.Receipt receipt) {
      account = account.plus(receipt);
    } else {
      emit(parcel);
    }
  }

  @Override
  public void prepareSnapshotPreBarrier(long checkpointId) {
    if (!account.offsets().isEmpty()) {
      emit(account);
      account = Parcel.Receipt.NONE;
    }
  }
}
