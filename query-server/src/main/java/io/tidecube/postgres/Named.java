package io.tidecube.postgres;

import io.tidecube.sql.value.ValueErrors;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a connection holds by name, within limits. The empty name is reused without being closed.
 */
final class Named<T> {
  private record Entry<T>(T value, long characters) {}

  private final String noun;
  private final String missingState;
  private final String duplicateState;
  private final int limit;
  private final Map<String, Entry<T>> entries = new HashMap<>();
  private long characters;

  /** The states are the SQLSTATEs for a name that is missing, and for one that is taken. */
  Named(String noun, String missingState, String duplicateState, int limit) {
    this.noun = noun;
    this.missingState = missingState;
    this.duplicateState = duplicateState;
    this.limit = limit;
  }

  void add(String name, T value, long size) {
    if (name.isEmpty()) {
      remove(name);
    } else if (entries.containsKey(name)) {
      throw new WireException(
          duplicateState, noun + " " + ValueErrors.quote(name) + " already exists");
    } else if (entries.size() - (entries.containsKey("") ? 1 : 0) >= limit) {
      throw WireException.limit(limit, noun + "s", "Close some");
    }
    Entry<T> entry = new Entry<>(value, size + name.length());
    if (characters + entry.characters > PostgresLimits.HELD_CHARACTERS) {
      throw WireException.limit(
          PostgresLimits.HELD_CHARACTERS, "characters in " + noun + "s", "Close some");
    }
    entries.put(name, entry);
    characters += entry.characters;
  }

  T get(String name) {
    Entry<T> entry = entries.get(name);
    if (entry == null) {
      throw new WireException(
          missingState, noun + " " + ValueErrors.quote(name) + " does not exist");
    }
    return entry.value;
  }

  void remove(String name) {
    Entry<T> entry = entries.remove(name);
    characters -= entry == null ? 0 : entry.characters;
  }

  /** Removes one that must exist, or for null, all. */
  void close(@Nullable String name) {
    if (name == null) {
      removeIf(any -> true);
    } else {
      get(name);
      remove(name);
    }
  }

  void removeIf(Predicate<T> unwanted) {
    entries.values().removeIf(entry -> unwanted.test(entry.value));
    characters = entries.values().stream().mapToLong(Entry::characters).sum();
  }

  Stream<T> values() {
    return entries.values().stream().map(Entry::value);
  }
}
