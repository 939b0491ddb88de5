package io.tidecube.measure;

/**
 * What is known of the keys that a summary does not list: each has a total from {@code -below} to
 * {@code above}, or with {@code nullTotals}, perhaps NULL. {@code above} is positive exactly when a
 * weight that is not NULL was dropped, so a key with no slack above has been counted in full.
 */
record Unlisted(long above, long below, boolean nullTotals) {
  static final Unlisted NONE = new Unlisted(0, 0, false);

  boolean any() {
    return above != 0 || nullTotals;
  }
}
