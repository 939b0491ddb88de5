package io.tidecube.http;

import static io.tidecube.http.HttpApi.reply;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.column.ColumnType;
import io.tidecube.cube.Cube;
import io.tidecube.error.ErrorCode;
import io.tidecube.error.TidecubeException;
import io.tidecube.segment.Level;
import io.tidecube.sql.value.TimeInput;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The calls that start, follow and cancel long work. */
record JobCalls(Roles roles) {
  private static final List<Level> LEVELS = List.of(Level.DAY, Level.WEEK, Level.MONTH, Level.YEAR);

  void route(RoutesConfig routes) {
    routes.post(CubeCalls.CUBE + "/compact", this::compact);
    routes.post(CubeCalls.CUBE + "/optimize", this::optimize);
    routes.get("/api/jobs", this::list);
    routes.get("/api/jobs/{id}", this::get);
    routes.post(
        "/api/jobs/{id}/cancel",
        request -> reply(request, json(roles.compactor().cancel(request.pathParam("id")))));
  }

  private void compact(Context request) throws InterruptedException {
    Call call = new Call(request, "level", "from", "to", "wait");
    CubeSnapshot cube = roles.catalog().snapshot(request.pathParam("name"));
    String named = call.text("level").orElse("month");
    Level level =
        LEVELS.stream()
            .filter(known -> known.toString().equalsIgnoreCase(named))
            .findFirst()
            .orElseThrow(
                () -> Call.invalid("level must be day, week, month or year, not " + named + "."));
    Job.Request work = overRange(call, cube.cube(), Job.Kind.COMPACT, level);
    start(request, call.flag("wait", false), cube, work);
  }

  /** A job over the times that a call names with from and to, in the cube's zone. */
  static Job.Request overRange(Call call, Cube cube, Job.Kind kind, Level level) {
    if (call.text("from").or(() -> call.text("to")).isPresent()) {
      cube.time().checkRange(cube.name());
    }
    Function<String, Long> micros =
        time -> ColumnType.micros(TimeInput.parseInstant(time, cube.time().zone()));
    long from = call.text("from").map(micros).orElse(Long.MIN_VALUE);
    long to = call.text("to").map(micros).orElse(Long.MAX_VALUE);
    if (from >= to) {
      throw Call.invalid("from must be before to, which is itself left out.");
    }
    return new Job.Request(kind, level, from, to);
  }

  private void optimize(Context request) throws InterruptedException {
    Call call = new Call(request, "dry_run", "wait");
    CubeSnapshot cube = roles.catalog().snapshot(request.pathParam("name"));
    if (call.flag("dry_run", false)) {
      reply(
          request,
          CubeJson.plan(
              roles.compactor().plan(cube), roles.catalog().history().entries(cube.uuid())));
    } else {
      start(request, call.flag("wait", false), cube, Job.Request.OPTIMIZE);
    }
  }

  private void start(Context request, boolean wait, CubeSnapshot cube, Job.Request work)
      throws InterruptedException {
    follow(request, wait, roles.compactor().submit(cube.name(), work));
  }

  /** Replies with a job that was just queued, at once or when it has ended. */
  void follow(Context request, boolean wait, Job job) throws InterruptedException {
    if (!wait) {
      reply(request.status(HttpStatus.ACCEPTED), json(job));
      return;
    }
    Job ended = roles.compactor().await(job.id());
    if (ended.state() != Job.State.SUCCEEDED) {
      throw new TidecubeException(
          codeOf(ended), "Job " + ended.id() + " did not finish: " + ended.error());
    }
    reply(request, json(ended));
  }

  private void list(Context request) {
    ObjectNode body = Call.JSON.createObjectNode();
    body.putArray("jobs")
        .addAll(roles.catalog().jobs().list().stream().map(JobCalls::json).toList());
    reply(request, body);
  }

  private void get(Context request) throws InterruptedException {
    String id = request.pathParam("id");
    boolean wait = new Call(request, "wait").flag("wait", false);
    reply(request, json(wait ? roles.compactor().await(id) : roles.catalog().jobs().get(id)));
  }

  private static ErrorCode codeOf(Job unfinished) {
    return unfinished.state() == Job.State.CANCELLED
        ? ErrorCode.CANCELLED
        : Objects.requireNonNullElse(unfinished.errorCode(), ErrorCode.INTERNAL);
  }

  private static ObjectNode json(Job job) {
    return Call.JSON
        .createObjectNode()
        .put("id", job.id())
        .put("cube", job.cubeName())
        .put("kind", CubeJson.word(job.request().kind()))
        .put("state", CubeJson.word(job.state()))
        .put("progress", job.progress())
        .put("created", CubeJson.time(job.createdAt()))
        .put("ended", CubeJson.time(job.endedAt()))
        .putRawValue("result", new RawValue(Objects.requireNonNullElse(job.result(), "null")))
        .set("error", job.error() == null ? null : Errors.json(codeOf(job), job.error()));
  }
}
