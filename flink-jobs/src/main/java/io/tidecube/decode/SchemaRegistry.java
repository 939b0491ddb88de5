package io.tidecube.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Fetches schemas by id from a registry with Confluent's API. An id that the registry does not know
 * rejects its record. Any other failure is thrown, so that the records wait and none is lost.
 */
final class SchemaRegistry {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int SCHEMA_NOT_FOUND = 40403;
  private static final int MAX_SCHEMAS = 1000;
  private static final int MAX_REFERENCE_DEPTH = 32;

  private final String url;
  private final Optional<String> authorization;
  private final Cache<Integer, Schema> known =
      Caffeine.newBuilder().maximumSize(MAX_SCHEMAS).build();
  private final Cache<Integer, String> unusable =
      Caffeine.newBuilder()
          .maximumSize(MAX_SCHEMAS)
          .expireAfterWrite(Duration.ofSeconds(10))
          .build();

  /** Takes a URL with a user and password, which are sent only if the rest of it is {@code url}. */
  SchemaRegistry(String url, @Nullable String urlWithPassword) {
    this.url = url;
    authorization =
        Optional.ofNullable(urlWithPassword)
            .filter(
                secret ->
                    secret.contains("@")
                        && secret.replaceFirst("//.*@", "//").replaceAll("/+$", "").equals(url))
            .map(secret -> secret.substring(secret.indexOf("//") + 2, secret.lastIndexOf('@')))
            .map(user -> "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8)));
  }

  Schema schema(int id) {
    Schema schema = known.getIfPresent(id);
    if (schema != null) {
      return schema;
    }
    String problem = unusable.getIfPresent(id);
    if (problem == null) {
      JsonNode reply = get("/schemas/ids/" + id);
      if (reply.has("schema") && reply.path("schemaType").asText("AVRO").equals("AVRO")) {
        return known.get(
            id,
            unused ->
                parse(reply, new Schema.Parser().setValidateDefaults(false), new HashSet<>(), 0));
      }
      problem =
          "The record names schema "
              + id
              + ", which "
              + (reply.has("schema") ? "is not Avro." : "the registry does not have.");
      unusable.put(id, problem);
    }
    throw new Refusal(problem);
  }

  /** The parser learns the types of the schemas that this one refers to first. */
  private Schema parse(JsonNode reply, Schema.Parser parser, Set<String> seen, int depth) {
    for (JsonNode reference : reply.path("references")) {
      String path =
          "/subjects/"
              + java.net.URLEncoder.encode(reference.path("subject").asText(), UTF_8)
                  .replace("+", "%20")
              + "/versions/"
              + reference.path("version").asInt();
      if (depth < MAX_REFERENCE_DEPTH && seen.add(path)) {
        parse(get(path), parser, seen, depth + 1);
      }
    }
    return parser.parse(reply.path("schema").asText());
  }

  private JsonNode get(String path) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path)).timeout(TIMEOUT);
    authorization.ifPresent(value -> request.header("Authorization", value));
    int status = 0;
    try {
      HttpResponse<byte[]> response =
          HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
      status = response.statusCode();
      JsonNode reply = JSON.readTree(response.body());
      if ((status == 200 && reply.has("schema"))
          || reply.path("error_code").asInt() == SCHEMA_NOT_FOUND) {
        return reply;
      }
    } catch (IOException failure) {
      if (status == 0) {
        throw unavailable("cannot be reached (" + failure + ")");
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      throw unavailable("was still being asked");
    }
    throw unavailable("gave no schema, with HTTP status " + status);
  }

  private TidecubeException unavailable(String what) {
    return new TidecubeException(
        ErrorCode.UNAVAILABLE,
        "The schema registry at "
            + url
            + " "
            + what
            + ". Check source.registry, and the password in TIDECUBE_REGISTRY_URL. No record is lost meanwhile.");
  }
}
