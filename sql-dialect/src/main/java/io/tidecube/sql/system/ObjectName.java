package io.tidecube.sql.system;

/** A value of {@code regclass} or a like type. It compares as its number and prints as its name. */
public record ObjectName(long oid, String name) implements Comparable<ObjectName> {
  @Override
  public int compareTo(ObjectName other) {
    return Long.compare(oid, other.oid);
  }

  @Override
  public String toString() {
    return name;
  }
}
