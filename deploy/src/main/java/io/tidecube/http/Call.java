package io.tidecube.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.Names;
import io.tidecube.error.TidecubeException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The arguments of a request, from its query string and its JSON body alike. Null is absent. */
final class Call {
  static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
          .build();

  private final Map<String, JsonNode> arguments = new HashMap<>();

  /** Refuses any other argument, so that a misspelt one cannot go unnoticed. */
  Call(Context request, String... known) {
    this(request, jsonBody(request), List.of(known));
  }

  /** For a call whose body is not its arguments. */
  static Call ofQuery(Context request, String... known) {
    return new Call(request, JSON.createObjectNode(), List.of(known));
  }

  private Call(Context request, JsonNode body, @Nullable List<String> names) {
    request
        .queryParamMap()
        .forEach((name, values) -> arguments.put(name, TextNode.valueOf(String.join(",", values))));
    body.properties().forEach(argument -> arguments.put(argument.getKey(), argument.getValue()));

    for (String name : arguments.keySet()) {
      if (names != null && !names.contains(name)) {
        throw invalid(
            "Unknown argument "
                + name
                + "."
                + Names.didYouMean(name, names)
                + " This call takes "
                + (names.isEmpty() ? "none" : String.join(", ", names))
                + ".");
      }
    }
    arguments.values().removeIf(JsonNode::isNull);
  }

  /** For an API that is not ours, whose clients send more than we use. */
  static Call ofAnyArguments(Context request) {
    return new Call(request, jsonBody(request), null);
  }

  /** Takes arguments from the body alone, since proxies log addresses. */
  static Call ofSecrets(Context request, String... known) {
    if (!request.queryParamMap().isEmpty()) {
      throw invalid("This call takes nothing after the ?. Send its arguments as a JSON body.");
    }
    return new Call(request, known);
  }

  /** For a call that has no options, such as a dry run, to ask for in its address or body. */
  static void refuseParameters(Context request) {
    Call unused = new Call(request);
  }

  /** A body left unread closes the connection, which an upload may be about to use. */
  static void discardBody(Context request) {
    body(request);
  }

  static byte[] body(Context request) {
    try {
      byte[] body = request.bodyInputStream().readNBytes(HttpApi.MAX_BODY_BYTES + 1);
      if (body.length > HttpApi.MAX_BODY_BYTES) {
        throw new HttpResponseException(
            HttpStatus.CONTENT_TOO_LARGE.getCode(),
            "A request's body may have at most "
                + (HttpApi.MAX_BODY_BYTES >> 20)
                + " MiB. Send less.");
      }
      return body;
    } catch (IOException failure) {
      throw invalid("The request's body did not arrive whole. Send it again.");
    }
  }

  private static JsonNode jsonBody(Context request) {
    try {
      JsonNode body = JSON.readTree(body(request));
      if (!body.isObject() && !body.isMissingNode()) {
        throw invalid("The body must be a JSON object.");
      }
      return body;
    } catch (IOException | NumberFormatException malformed) {
      String cause =
          malformed instanceof JsonProcessingException json
              ? json.getOriginalMessage()
              : malformed.getMessage();
      throw invalid("The body must be a JSON object, but does not parse: " + cause);
    }
  }

  Optional<String> text(String name) {
    JsonNode value = arguments.get(name);
    if (value != null && !value.isTextual()) {
      throw invalid(name + " must be a string.");
    }
    return Optional.ofNullable(value).map(JsonNode::asText);
  }

  JsonNode json(String name) {
    return arguments.getOrDefault(name, MissingNode.getInstance());
  }

  List<JsonNode> list(String name) {
    if (arguments.containsKey(name) && !json(name).isArray()) {
      throw invalid(name + " must be a JSON array.");
    }
    return json(name).valueStream().toList();
  }

  String requiredText(String name) {
    return text(name)
        .orElseThrow(
            () ->
                invalid("The argument " + name + " is missing. Send {\"" + name + "\": \"...\"}."));
  }

  boolean flag(String name, boolean absent) {
    JsonNode value = arguments.get(name);
    if (value != null && !value.asText().matches("(?i)true|false")) {
      throw invalid(name + " must be true or false.");
    }
    return value == null ? absent : Boolean.parseBoolean(value.asText());
  }

  long count(String name, long absent, long most) {
    JsonNode value = arguments.get(name);
    if (value != null
        && (!value.asText().matches("\\d{1,18}") || value.asLong() < 1 || value.asLong() > most)) {
      throw invalid(name + " must be a whole number from 1 to " + most + ".");
    }
    return value == null ? absent : value.asLong();
  }

  static TidecubeException invalid(String message) {
    return new TidecubeException(ErrorCode.INVALID_REQUEST, message);
  }
}
