package io.tidecube.compactor;

/** Work was called off before it committed. That is no fault. */
final class WorkStoppedException extends RuntimeException {}
