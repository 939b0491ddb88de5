package io.tidecube.cube;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a topic's records are written.
 *
 * @param fields for CSV, the name of each field in order
 * @param schema for Avro, the schema of every record, unless there is a registry
 * @param registry for Avro, the URL of a registry whose id each record starts with
 */
public record Encoding(
    Format format,
    List<String> fields,
    char separator,
    @Nullable String schema,
    @Nullable String registry)
    implements Serializable {
  public static final Encoding JSON = new Encoding(Format.JSON, List.of(), ',', null, null);

  /** The formats of records. */
  public enum Format {
    JSON,
    CSV,
    AVRO
  }
}
