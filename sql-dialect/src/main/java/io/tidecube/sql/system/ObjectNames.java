package io.tidecube.sql.system;

import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.sql.Keywords;
import io.tidecube.sql.SqlTable;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.parse.Commands;
import io.tidecube.sql.value.ValueErrors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the catalog's objects by name or number, for casts to {@code regclass} and its like. */
public final class ObjectNames {
  static final ObjectName NONE = new ObjectName(0, "-");

  /** Drivers tell an array type by these two functions. */
  static final ObjectName ARRAY_IN = new ObjectName(750, "array_in");

  static final ObjectName ARRAY_RECV = new ObjectName(2400, "array_recv");

  private static final Pattern NUMBER = Pattern.compile("\\d{1,10}");

  private ObjectNames() {}

  /** The object with a number or a name. Only an unknown name is refused. */
  public static ObjectName resolve(SqlType kind, Object value, Environment environment) {
    String text = value.toString();
    if (value instanceof Long || NUMBER.matcher(text).matches()) {
      long oid = Long.parseLong(text);
      ObjectName found = find(kind, oid, environment);
      return found != null ? found : oid == 0 ? NONE : new ObjectName(oid, text);
    }
    ObjectName found = find(kind, text, environment);
    if (found == null) {
      String noun =
          switch (kind) {
            case REGCLASS -> "relation";
            case REGTYPE -> "type";
            case REGNAMESPACE -> "schema";
            case REGROLE -> "role";
            default -> "function";
          };
      throw new TidecubeException(
          kind == SqlType.REGCLASS ? ErrorCode.UNKNOWN_TABLE : ErrorCode.NOT_FOUND,
          noun + " " + ValueErrors.quote(text) + " does not exist");
    }
    return found;
  }

  public static @Nullable ObjectName find(SqlType kind, long oid, Environment environment) {
    String name =
        switch (kind) {
          case REGCLASS -> {
            SqlTable table = environment.catalog().table(oid);
            yield table == null
                ? null
                : (SystemCatalog.isVisible(table) ? "" : Keywords.quoted(table.schema()) + ".")
                    + Keywords.quoted(table.name());
          }
          case REGTYPE -> {
            CatalogType type = CatalogType.find(oid);
            yield type == null ? null : type.sqlName();
          }
          default -> plainNames(kind, environment).get(oid);
        };
    return name == null ? null : new ObjectName(oid, name);
  }

  /** The object with a name as a query would write it, or null. */
  public static @Nullable ObjectName find(SqlType kind, String written, Environment environment) {
    List<String> path =
        kind == SqlType.REGTYPE ? List.of(written) : Commands.qualifiedName(written);
    String name = path.get(path.size() - 1);
    Optional<Long> oid =
        switch (kind) {
          case REGCLASS ->
              first(
                  environment.catalog().tablesByOid(),
                  table ->
                      table.name().equalsIgnoreCase(name)
                          && (path.size() == 1
                              ? SystemCatalog.isVisible(table)
                              : table.schema().equalsIgnoreCase(path.get(path.size() - 2))));
          case REGTYPE -> typeOid(name.trim().toLowerCase(Locale.ROOT).replace("pg_catalog.", ""));
          default -> first(plainNames(kind, environment), name::equalsIgnoreCase);
        };
    return oid.isEmpty() ? null : find(kind, oid.get(), environment);
  }

  private static <T> Optional<Long> first(Map<Long, T> objects, Predicate<T> wanted) {
    return objects.entrySet().stream()
        .filter(entry -> wanted.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  private static Optional<Long> typeOid(String written) {
    String name = written.equals("int") ? "int4" : written.equals("decimal") ? "numeric" : written;
    return CatalogType.all().stream()
        .filter(type -> type.name().equals(name) || type.sqlName().equals(name))
        .map(CatalogType::oid)
        .findFirst();
  }

  private static Map<Long, String> plainNames(SqlType kind, Environment environment) {
    return switch (kind) {
      case REGNAMESPACE -> environment.catalog().schemasByOid();
      case REGROLE -> roles(environment.client());
      default -> Map.of(ARRAY_IN.oid(), ARRAY_IN.name(), ARRAY_RECV.oid(), ARRAY_RECV.name());
    };
  }

  /** The owner of everything, and the caller. Other users are not shown. */
  static Map<Long, String> roles(Client client) {
    Map<Long, String> roles = new TreeMap<>(Map.of(SystemCatalog.OWNER, SystemCatalog.OWNER_NAME));
    if (!client.user().equals(SystemCatalog.OWNER_NAME)) {
      roles.put(SystemCatalog.CALLER, client.user());
    }
    return roles;
  }
}
