package io.tidecube.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicReference;

/** A clock that can be moved on. */
public final class TestClock extends Clock {
  private final Clock base;
  private final AtomicReference<Duration> skipped = new AtomicReference<>(Duration.ZERO);

  /** One that moves only when told to. */
  public TestClock(Instant start) {
    this(Clock.fixed(start, ZoneOffset.UTC));
  }

  public TestClock(Clock base) {
    this.base = base;
  }

  public void advance(Duration step) {
    skipped.updateAndGet(step::plus);
  }

  @Override
  public Instant instant() {
    return base.instant().plus(skipped.get());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
