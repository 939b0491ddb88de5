package io.tidecube.job;

import io.tidecube.column.Events;

/** What came of one poll. There may be no event in it. */
record Fetched(Events events, Parcel.Receipt receipt) {}
