package io.tidecube.cube;

import io.tidecube.error.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;

/** Reads the keys of a cube file's {@code source} that say how records are written. */
final class DeclaredEncoding {
  private DeclaredEncoding() {}

  static Encoding read(Setting source) {
    Encoding.Format format =
        source
            .get("format")
            .orElse(Encoding.Format.JSON, set -> set.oneOf(List.of(Encoding.Format.values())));
    Map.of("fields", "csv", "separator", "csv", "schema", "avro", "registry", "avro")
        .forEach(
            (key, owner) -> {
              if (source.get(key).present() && !source.get("format").is(owner)) {
                throw source
                    .get(key)
                    .error(key + " is for format: " + owner + ". Set the format, or remove it.");
              }
            });
    return switch (format) {
      case JSON -> Encoding.JSON;
      case CSV ->
          new Encoding(
              format,
              fields(source),
              source.get("separator").orElse(',', DeclaredEncoding::separator),
              null,
              null);
      case AVRO -> {
        if (source.get("schema").present() == source.get("registry").present()) {
          throw source.error(
              "format: avro needs either schema: FILE.avsc or registry: URL. Give one of them.");
        }
        yield source.get("schema").present()
            ? new Encoding(format, List.of(), ',', schema(source.get("schema")), null)
            : new Encoding(format, List.of(), ',', null, registry(source.get("registry")));
      }
    };
  }

  private static List<String> fields(Setting source) {
    List<String> fields =
        source.get("fields").items().stream().map(field -> field.text("a list of names")).toList();
    if (fields.isEmpty() || fields.stream().map(Setting::fold).distinct().count() < fields.size()) {
      throw source.error(
          "records have no header, so format: csv needs each field's name once, in order, as in fields: [ts, country, amount].");
    }
    return fields;
  }

  private static char separator(Setting separator) {
    String text = separator.is("tab") ? "\t" : separator.scalar();
    if (!text.matches("[^\"#\r\n]") || text.length() > 1) {
      throw separator.mustBe("tab, or one character other than \" and #");
    }
    return text.charAt(0);
  }

  static boolean namesAFile(Setting schema) {
    return schema.shape() == Setting.Shape.SCALAR && !schema.scalar().strip().startsWith("{");
  }

  private static String schema(Setting schema) {
    if (namesAFile(schema)) {
      throw schema.error(
          "the server reads no files. Use tidecube apply, which sends the schema's file along, or put its JSON here.");
    }
    try {
      // Defaults play no part in reading, and YAML would have turned their types into text.
      Schema parsed =
          new Schema.Parser()
              .setValidateDefaults(false)
              .parse(
                  schema.shape() == Setting.Shape.SCALAR
                      ? schema.scalar()
                      : schema.toJson().toString());
      if (parsed.getType() == Schema.Type.RECORD) {
        return parsed.toString();
      }
    } catch (RuntimeException invalid) {
      throw schema.error(
          "this is not a valid Avro schema: "
              + String.valueOf(invalid.getMessage()).lines().findFirst().orElse(""));
    }
    throw schema.mustBe("the schema of a record");
  }

  private static String registry(Setting registry) {
    String wanted = "a URL such as https://registry.example:8081";
    if (registry.text(wanted).contains("@")) {
      throw registry.error(
          "a cube file is shown to its readers, so it may hold no password. Give the server TIDECUBE_REGISTRY_URL with the user and password instead.");
    }
    try {
      URI url = new URI(registry.scalar().strip());
      if (Set.of("http", "https").contains(String.valueOf(url.getScheme()))
          && url.getHost() != null
          && url.getQuery() == null
          && url.getFragment() == null) {
        return url.toString().replaceAll("/+$", "");
      }
    } catch (URISyntaxException invalid) {
      throw registry.mustBe(wanted);
    }
    throw registry.mustBe(wanted);
  }

  /** Refuses a column that no CSV field could ever fill. */
  static void checkFields(Setting source, Encoding encoding, Collection<List<String>> paths) {
    for (List<String> path :
        encoding.format() == Encoding.Format.CSV ? paths : List.<List<String>>of()) {
      String name = String.join(".", path);
      if (encoding.fields().stream().noneMatch(name::equalsIgnoreCase)) {
        throw source
            .get("fields")
            .error(
                "no field is named "
                    + name
                    + "."
                    + Names.didYouMean(name, encoding.fields())
                    + " List it, or remove the column.");
      }
    }
  }
}
