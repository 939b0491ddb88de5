package io.tidecube.measure;

import org.roaringbitmap.RoaringBitmap;

/** The dictionary ids of one group's distinct values. */
public interface IdSet {
  long count();

  RoaringBitmap toBitmap();
}
