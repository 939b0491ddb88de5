package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tidecube.column.ByteReader;
import io.tidecube.column.BytesDictionary;
import it.unimi.dsi.fastutil.bytes.ByteArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field that some column reads or lies within, and the names seen among its members.
 *
 * <p>Producers repeat their order of names, so each name remembers the one that last followed it.
 * Most names then cost one comparison, and no search.
 */
final class JsonField {
  private static final int MAX_REMEMBERED_NAMES = 4096;
  private static final int MAX_REMEMBERED_NAME_BYTES = 256;
  private static final Name UNREMEMBERED = new Name(ByteArrays.EMPTY_ARRAY, null, false);

  /** One spelling of a member's name. */
  static final class Name {
    /** As it is written with no escape: in quotes, with its colon. Empty if it needs escapes. */
    final byte[] written;

    /** The first 16 bytes of {@link #written}, and the masks that cut 16 bytes to its length. */
    final long head, tail, headMask, tailMask;

    final @Nullable JsonField field;
    final boolean exact;
    @Nullable Name next;

    Name(byte[] written, @Nullable JsonField field, boolean exact) {
      this.written = written;
      this.field = field;
      this.exact = exact;
      byte[] ones = new byte[2 * Long.BYTES];
      Arrays.fill(ones, 0, Math.min(written.length, ones.length), (byte) -1);
      ByteReader words = new ByteReader(Arrays.copyOf(written, ones.length), 0);
      ByteReader masks = new ByteReader(ones, 0);
      head = words.readFixed(Long.BYTES);
      tail = words.readFixed(Long.BYTES);
      headMask = masks.readFixed(Long.BYTES);
      tailMask = masks.readFixed(Long.BYTES);
    }

    void followedBy(Name name) {
      if (this != UNREMEMBERED && name.written.length > 0) {
        next = name;
      }
    }
  }

  final Token token = new Token();

  /** Stands before the first member. */
  final Name start = new Name(ByteArrays.EMPTY_ARRAY, null, false);

  /** Whether the current object has given this field under its exact name. */
  boolean matchedExactly;

  private final Map<String, JsonField> members = new LinkedHashMap<>();
  private final BytesDictionary spellings = new BytesDictionary();
  private final List<Name> names = new ArrayList<>();
  private JsonField[] descendants = {};

  /** The field at a path below this one, which is added if it is new. */
  JsonField descend(List<String> path) {
    if (path.isEmpty()) {
      return this;
    }
    JsonField found =
        members
            .computeIfAbsent(path.get(0), unused -> new JsonField())
            .descend(path.subList(1, path.size()));
    descendants =
        members.values().stream()
            .flatMap(member -> Stream.concat(Stream.of(member), Stream.of(member.descendants)))
            .toArray(JsonField[]::new);
    return found;
  }

  boolean hasMembers() {
    return descendants.length > 0;
  }

  void clearMembers() {
    for (JsonField field : descendants) {
      field.token.kind = Token.Kind.NULL;
      field.matchedExactly = false;
    }
  }

  /** The member that a name stands for. The name has no quotes and no escapes. */
  Name named(Token name) {
    int known = spellings.find(name.bytes, name.from, name.to);
    if (known >= 0) {
      return names.get(known);
    }
    String text = name.text();
    JsonField exact = members.get(text);
    JsonField field = exact != null ? exact : inAnotherCase(text);
    if (names.size() == MAX_REMEMBERED_NAMES || name.length() > MAX_REMEMBERED_NAME_BYTES) {
      return field == null ? UNREMEMBERED : new Name(ByteArrays.EMPTY_ARRAY, field, exact != null);
    }
    boolean plain = text.chars().noneMatch(c -> c < ' ' || c == '"' || c == '\\');
    byte[] written = plain ? ('"' + text + "\":").getBytes(UTF_8) : ByteArrays.EMPTY_ARRAY;
    names.add(new Name(written, field, exact != null));
    return names.get(spellings.codeOf(name.bytes, name.from, name.to));
  }

  private @Nullable JsonField inAnotherCase(String name) {
    for (Map.Entry<String, JsonField> member : members.entrySet()) {
      if (member.getKey().equalsIgnoreCase(name)) {
        return member.getValue();
      }
    }
    return null;
  }
}
