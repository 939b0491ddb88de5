package io.tidecube.refresh;

import io.tidecube.catalog.Ledger;
import io.tidecube.input.InputOptions;
import io.tidecube.load.SentFile;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a refresh is asked to do.
 *
 * @param range for files, an open end is where their events end, unless the cube has no time column
 * @param where SQL that an event must pass to stay
 */
public record Refresh(
    Span range,
    Source source,
    List<SentFile> files,
    InputOptions options,
    @Nullable String where,
    Set<Flag> flags)
    implements Serializable {
  /** Where the new events come from. */
  public enum Source {
    /** Raw events where they are whole, and otherwise Kafka. */
    STORED,
    RAW,
    KAFKA,
    FILES,
    NOTHING;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What a refresh may or must do. */
  public enum Flag {
    /** It may leave a range empty that was not. */
    EMPTY,
    /** It only counts. */
    DRY_RUN,
    /** It must keep the number of events of every day. */
    SAME_EVENTS
  }

  /** A refresh that needs no file. */
  public static Refresh of(Span range, Source source, @Nullable String where, Set<Flag> flags) {
    return new Refresh(range, source, List.of(), InputOptions.DEFAULTS, where, flags);
  }

  /** It can be serialized only without files. */
  Refresh withFiles(List<SentFile> others) {
    return new Refresh(range, source, others, options, where, flags);
  }

  Ledger.Kind kind() {
    if (source == Source.FILES || source == Source.NOTHING) {
      return Ledger.Kind.REPLACE;
    }
    return where == null ? Ledger.Kind.REBUILD : Ledger.Kind.FILTER;
  }
}
