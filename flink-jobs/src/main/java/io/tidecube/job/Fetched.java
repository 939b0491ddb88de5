package io.tidecube.job;

import io.tidecube.column.Events;

/** What came of one poll. */
sealed interface Fetched {
  /** Its accepted events, and the account of all its records. */
  record Records(Events events, Parcel.Receipt receipt) implements Fetched {}

  /** The next batch cannot be unpacked, and nothing more will be read. */
  record Stuck(Parcel.Unreadable notice) implements Fetched {}
}
