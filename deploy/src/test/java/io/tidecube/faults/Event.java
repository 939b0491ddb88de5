package io.tidecube.faults;

import java.math.BigDecimal;

/**
 * One record that the cube should accept.
 *
 * @param lane names a sequence of events whose order Kafka keeps, or a file
 * @param number its place in the lane, from 1
 */
record Event(
    String lane,
    int number,
    long millis,
    int country,
    int user,
    int item,
    int cents,
    String session) {

  String json() {
    return json("");
  }

  /** With more members, each of which ends in a comma. */
  String json(String more) {
    return "{"
        + more
        + "\"ts\":"
        + millis
        + ",\"lane\":\""
        + lane
        + "\",\"n\":"
        + number
        + ",\"country\":\"c"
        + country
        + "\",\"user_id\":\"u"
        + user
        + "\",\"item\":\"i"
        + item
        + "\",\"amount\":"
        + BigDecimal.valueOf(cents, 2)
        + ",\"session_id\":\""
        + session
        + "\"}";
  }
}
