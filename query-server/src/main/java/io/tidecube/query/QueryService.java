package io.tidecube.query;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.tidecube.access.Identity;
import io.tidecube.catalog.Catalog;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.CubeState;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Tables;
import io.tidecube.environment.Daemons;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.query.pushdown.CubeAccess;
import io.tidecube.query.pushdown.CubeTable;
import io.tidecube.query.pushdown.LookupTable;
import io.tidecube.query.pushdown.PinnedLookups;
import io.tidecube.query.pushdown.Trace;
import io.tidecube.query.scan.Scanner;
import io.tidecube.segment.PartReader;
import io.tidecube.segment.Segment;
import io.tidecube.sql.Session;
import io.tidecube.sql.SqlColumn;
import io.tidecube.sql.SqlType;
import io.tidecube.sql.plan.Plan;
import io.tidecube.sql.system.Environment;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers SQL over the cubes and lookups of a catalog. Each query sees one snapshot of them.
 * Thread-safe.
 */
public final class QueryService implements AutoCloseable {
  private static final List<SqlColumn> EXPLAIN_COLUMNS =
      List.of(new SqlColumn("QUERY PLAN", SqlType.TEXT));
  private static final Logger LOG = LoggerFactory.getLogger(QueryService.class);
  private static final AtomicBoolean REHEARSED = new AtomicBoolean();

  private final Catalog catalog;
  private final QueryLimits limits;
  private final PartReader reader;
  private final Scanner scanner;
  private final Admission admission;
  private final PlanCache plans = new PlanCache();
  private final ResultCache results;
  private final QueryMetrics metrics;
  private final Map<Long, Execution> running = new ConcurrentHashMap<>();
  private volatile Function<CubeSnapshot, Optional<String>> failures = cube -> Optional.empty();
  private final AtomicLong lastId = new AtomicLong();

  /** The types of a query's parameters and of its result. */
  public record Description(List<SqlType> parameterTypes, List<SqlColumn> columns) {}

  public QueryService(Catalog catalog, MeterRegistry meters) {
    this(catalog, meters, QueryLimits.forThisMachine());
  }

  public QueryService(Catalog catalog, MeterRegistry meters, QueryLimits limits) {
    this.catalog = catalog;
    this.limits = limits;
    reader = new PartReader(catalog.files(), limits.cacheBytes() * 11 / 16);
    scanner = new Scanner(limits.cores(), limits.groupBytes(), limits.cacheBytes() / 4);
    results = new ResultCache(limits.cacheBytes() / 16);
    admission = new Admission(limits.cores());
    metrics = new QueryMetrics(meters, limits.slow(), running);
  }

  /**
   * Starts to rehearse queries in the background, unless this process has done so. Loading their
   * classes takes about a second, which no caller then has to wait for.
   */
  public void warmUp() {
    if (!REHEARSED.getAndSet(true)) {
      Daemons.named("query-rehearsal").newThread(this::rehearse).start();
    }
  }

  /** The last query takes the way of a real one, but is neither listed nor counted. */
  private void rehearse() {
    Rehearsal.run(catalog.lookups());
    try {
      QueryRequest request = new QueryRequest("SELECT 1", null, false, List.of(), Identity.LOCAL);
      answer(new Execution(0, request, new Cancellation(), limits.time()));
    } catch (RuntimeException catalogClosedOrAway) {
      LOG.debug("The rehearsal of queries ended early", catalogClosedOrAway);
    }
  }

  /** Has queries warn of a cube whose ingestion keeps failing, as this function tells. */
  public void warnOfFailures(Function<CubeSnapshot, Optional<String>> failureOf) {
    failures = failureOf;
  }

  /** Plans a query without running it. */
  public Description describe(String sql, Identity caller) {
    return describe(sql, List.of(), caller);
  }

  /** The same, with {@link QueryRequest#parameterTypes}. */
  public Description describe(String sql, List<SqlType> parameterTypes, Identity caller) {
    Plan plan = plans.plan(sql, parameterTypes, caller.tables(catalog));
    return new Description(
        plan.parameterTypes(), plan.explain() ? EXPLAIN_COLUMNS : plan.columns());
  }

  public QueryResult execute(QueryRequest request) {
    return execute(request, new Cancellation());
  }

  /** A query that is wrong, or that its cubes cannot answer, gets a {@link TidecubeException}. */
  public QueryResult execute(QueryRequest request, Cancellation cancellation) {
    long id = lastId.incrementAndGet();
    Execution execution = new Execution(id, request, cancellation, limits.time());
    QueryResult result = null;
    running.put(id, execution);
    try {
      result = answer(execution);
      return result;
    } catch (RuntimeException failure) {
      metrics.failedWith(failure);
      throw failure;
    } finally {
      running.remove(id);
      metrics.ended(execution, result);
    }
  }

  /** The caller's own queries, or for an operator everyone's, oldest first. */
  public List<RunningQuery> running(Identity caller) {
    return running.values().stream()
        .filter(execution -> mayControl(caller, execution))
        .map(Execution::describe)
        .sorted(Comparator.comparingLong(RunningQuery::id))
        .toList();
  }

  public void kill(long id, Identity caller) {
    Execution execution = running.get(id);
    if (execution == null || !mayControl(caller, execution)) {
      throw new TidecubeException(
          ErrorCode.NOT_FOUND,
          "Query " + id + " is not running. It may have ended; run: tidecube queries");
    }
    execution.cancellation().cancel("The query was killed by " + caller.name() + ".");
  }

  private static boolean mayControl(Identity caller, Execution execution) {
    return caller.operator() || caller.name().equals(execution.request().caller().name());
  }

  private QueryResult answer(Execution execution) {
    QueryRequest request = execution.request();
    Tables visible = request.caller().tables(catalog);
    Plan plan = plans.plan(request.sql(), request.parameterTypes(), visible);
    List<CubeSnapshot> named =
        plan.tables().stream()
            .filter(CubeTable.class::isInstance)
            .flatMap(
                table -> visible.cubes().stream().filter(cube -> cube.name().equals(table.name())))
            .toList();
    List<LookupSnapshot> lookups =
        visible.lookups().stream()
            .filter(lookup -> plan.tables().contains(new LookupTable(lookup.lookup())))
            .toList();
    ZoneId zone =
        request.zone() != null
            ? request.zone()
            : named.isEmpty() ? ZoneOffset.UTC : named.get(0).cube().time().zone();

    Supplier<ResultCache.Entry> compute =
        () ->
            execution.admitted(admission, check -> run(plan, named, lookups, zone, request, check));
    boolean cacheable =
        request.useCache()
            && !plan.explain()
            && !plan.tables().isEmpty()
            && named.size() + lookups.size() == plan.tables().size();
    ResultCache.Entry entry =
        cacheable
            ? results.get(
                new ResultCache.Key(
                    plan,
                    zone,
                    request.parameters(),
                    named.stream().map(CubeSnapshot::version).toList(),
                    lookups),
                execution::checkCancelled,
                compute)
            : compute.get();
    named.forEach(
        cube ->
            entry
                .trace()
                .needs(cube.cube())
                .forEach(need -> catalog.history().record(cube.uuid(), need, request.sql())));
    QueryResult.Stats stats = entry.result().stats();
    List<String> warnings =
        Stream.concat(
                named.stream().flatMap(cube -> warningsAbout(cube).stream()),
                entry.result().warnings().stream())
            .toList();
    return entry
        .result()
        .with(warnings, new QueryResult.Stats(execution.elapsed(), stats.cached(), stats.routes()));
  }

  private ResultCache.Entry run(
      Plan plan,
      List<CubeSnapshot> named,
      List<LookupSnapshot> lookups,
      ZoneId zone,
      QueryRequest request,
      Runnable checkCancelled) {
    Trace trace = new Trace();

    Map<String, List<Segment>> segments =
        named.stream().collect(Collectors.toMap(CubeSnapshot::name, CubeSnapshot::segments));
    CubeAccess access =
        new CubeAccess(
            cube -> requireNonNull(segments.get(cube.name())),
            new PinnedLookups(lookups, catalog.lookups()),
            reader,
            scanner,
            request.useCache() && !plan.explain(),
            limits.rows(),
            checkCancelled,
            trace);
    Session session =
        new Session(
            zone,
            catalog.clock().instant(),
            request.parameters(),
            new Environment(plan.catalog(), request.client()));
    QueryResult result = QueryResult.of(plan, access, session);
    if (plan.explain()) {
      result =
          new QueryResult(
              EXPLAIN_COLUMNS,
              explanation(trace),
              zone,
              true,
              List.of(),
              trace.warnings(),
              result.stats());
    }
    return new ResultCache.Entry(result, trace, session.clockReads() == 0, session.isPersonal());
  }

  private static List<Object[]> explanation(Trace trace) {
    List<?> lines = trace.routes().isEmpty() ? List.of("No stored rows are read") : trace.routes();
    return lines.stream().map(line -> new Object[] {line.toString()}).toList();
  }

  private List<String> warningsAbout(CubeSnapshot snapshot) {
    String cube = "Cube " + snapshot.name();
    List<String> warnings = new ArrayList<>();
    if (snapshot.state().mode() == CubeState.Mode.PAUSED) {
      warnings.add(
          cube
              + " is paused, so its latest events are missing. Run: tidecube resume "
              + snapshot.name());
    } else {
      Optional<String> failure =
          snapshot.state().mode() == CubeState.Mode.FAILED
              ? Optional.of(String.valueOf(snapshot.state().error()))
              : failures.apply(snapshot);
      failure.ifPresent(
          error -> warnings.add(cube + " has failed, so its latest events are missing. " + error));
    }
    if (!snapshot.progress().gaps().isEmpty()) {
      warnings.add(
          cube
              + " has a gap: Kafka lost records before they were read. See: tidecube status "
              + snapshot.name());
    }
    return warnings;
  }

  @Override
  public void close() {
    running
        .values()
        .forEach(execution -> execution.cancellation().cancel("The server is stopping."));
    scanner.close();
  }
}
