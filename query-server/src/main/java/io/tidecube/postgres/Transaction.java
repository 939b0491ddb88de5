package io.tidecube.postgres;

import io.tidecube.sql.parse.Command;
import io.tidecube.sql.value.ValueErrors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A connection's transaction. No data changes, so it governs only settings and portals. Outside a
 * block, all that comes before the next ready-for-query is one transaction.
 */
final class Transaction {
  private record Savepoint(String name, Settings.State settings) {}

  private final Settings settings;
  private final Named<Portal> portals;
  private final List<Savepoint> savepoints = new ArrayList<>();
  private Settings.State atStart;
  private boolean inBlock;
  private boolean failed;

  Transaction(Settings settings, Named<Portal> portals) {
    this.settings = settings;
    this.portals = portals;
    atStart = settings.state();
  }

  boolean inBlock() {
    return inBlock;
  }

  boolean hasFailed() {
    return failed;
  }

  /** The byte in ready-for-query. */
  char status() {
    return failed ? 'E' : inBlock ? 'T' : 'I';
  }

  /** A block that has failed takes only what ends it. */
  void checkTakes(@Nullable Command command) {
    if (failed
        && !(command == null
            || command instanceof Command.Commit
            || command instanceof Command.Rollback
            || command instanceof Command.RollbackTo)) {
      throw new WireException(
          "25P02",
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  void requireBlock(String statement) {
    if (!inBlock) {
      throw new WireException("25P01", statement + " can only be used in transaction blocks");
    }
  }

  void begin() {
    inBlock = true;
  }

  void end(boolean commit) {
    if (commit && !failed) {
      settings.commit();
    } else {
      settings.restore(atStart);
    }
    atStart = settings.state();
    savepoints.clear();
    portals.removeIf(portal -> !portal.isHeld());
    inBlock = false;
    failed = false;
  }

  void fail() {
    if (inBlock) {
      failed = true;
    } else {
      end(false);
    }
  }

  void save(String name) {
    requireBlock("SAVEPOINT");
    if (savepoints.size() >= PostgresLimits.SAVEPOINTS) {
      // Some drivers set one before each statement and release none, and only ever go back to the
      // latest.
      savepoints.remove(0);
    }
    savepoints.add(new Savepoint(shortened(name), settings.state()));
  }

  void release(String name) {
    requireBlock("RELEASE SAVEPOINT");
    savepoints.subList(indexOf(name), savepoints.size()).clear();
  }

  void rollBackTo(String name) {
    requireBlock("ROLLBACK TO SAVEPOINT");
    int index = indexOf(name);
    settings.restore(savepoints.get(index).settings);
    savepoints.subList(index + 1, savepoints.size()).clear();
    failed = false;
  }

  private int indexOf(String name) {
    int index = savepoints.stream().map(Savepoint::name).toList().lastIndexOf(shortened(name));
    if (index < 0) {
      throw new WireException("3B001", "savepoint " + ValueErrors.quote(name) + " does not exist");
    }
    return index;
  }

  /** As in PostgreSQL, only the start of a long name counts. */
  private static String shortened(String name) {
    return name.substring(0, Math.min(name.length(), 63));
  }
}
