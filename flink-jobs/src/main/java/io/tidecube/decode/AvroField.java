package io.tidecube.decode;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A field that some column reads or lies within. */
final class AvroField {
  final Token token = new Token();
  private final Map<String, AvroField> members = new LinkedHashMap<>();

  /** For each record schema seen here, the member that each of its fields fills. */
  private final Cache<Schema, @Nullable AvroField[]> bySchema =
      Caffeine.newBuilder().weakKeys().build();

  AvroField descend(List<String> path) {
    return path.isEmpty()
        ? this
        : members
            .computeIfAbsent(path.get(0), unused -> new AvroField())
            .descend(path.subList(1, path.size()));
  }

  void clear() {
    token.kind = Token.Kind.NULL;
    members.values().forEach(AvroField::clear);
  }

  @Nullable AvroField member(String name) {
    return members.get(name);
  }

  /**
   * A member takes the field of its name, or else one with that alias or in another letter case.
   */
  @Nullable AvroField[] membersOf(Schema record) {
    return bySchema.get(
        record,
        unused -> {
          @Nullable AvroField[] found = new AvroField[record.getFields().size()];
          members.forEach(
              (name, member) ->
                  Stream.concat(
                          Stream.ofNullable(record.getField(name)),
                          record.getFields().stream()
                              .filter(
                                  field ->
                                      field.aliases().contains(name)
                                          || field.name().equalsIgnoreCase(name)))
                      .filter(field -> found[field.pos()] == null)
                      .findFirst()
                      .ifPresent(field -> found[field.pos()] = member));
          return found;
        });
  }
}
