package io.tidecube.propose;

import java.util.BitSet;

/** Looks in a field's integers for the patterns that quantities do not have. */
final class WholeNumbers {
  /** With fewer, a pattern could be chance. */
  private static final int CONVINCING = 30;

  private static final int MIDNIGHT = 2400;

  private final BitSet clockTimes = new BitSet();
  private long count;
  private long previous;
  private boolean onClock = true;
  private boolean onCalendar = true;
  private boolean consecutive = true;

  void add(long number) {
    onClock &= number >= 0 && number <= MIDNIGHT && number % 100 < 60;
    if (onClock) {
      clockTimes.set((int) number);
    }
    long month = number / 100 % 100;
    long day = number % 100;
    onCalendar &=
        number > 1900_00_00
            && number < 2100_00_00
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= 31;
    consecutive &= count == 0 || number == previous + 1;
    previous = number;
    count++;
  }

  /** Whether all are times of day such as 1745, or dates such as 20240131. */
  boolean areTimes() {
    boolean manyMinutes = clockTimes.stream().map(time -> time % 100).distinct().count() >= 4;
    return (onClock && manyMinutes && clockTimes.get(100, MIDNIGHT).cardinality() >= CONVINCING)
        || (onCalendar && count > 0);
  }

  /** Whether they number the events. */
  boolean areSerial() {
    return consecutive && count >= CONVINCING;
  }
}
