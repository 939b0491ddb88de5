package io.tidecube.http;

import static io.tidecube.http.HttpApi.reply;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Cubes;
import io.tidecube.decode.Tally;
import io.tidecube.job.Quality;
import io.tidecube.kafka.TopicSample;
import io.tidecube.propose.Proposal;

/** The calls that steer and inspect cubes. */
record CubeCalls(Roles roles) {
  static final String CUBE = "/api/cubes/{name}";

  private static final int DEFAULT_REJECTS = 100;
  private static final int MAX_REJECTS = 10_000;

  void route(RoutesConfig routes) {
    routes.get("/api/cubes", this::list, Gate.Open.TO_READERS);
    routes.get(
        CUBE,
        request -> request.result(cube(request).cube().json().getBytes(UTF_8)),
        Gate.Open.TO_READERS);
    routes.post("/api/topics/{topic}/proposal", this::propose);
    routes.delete(CUBE, this::drop);
    routes.get(CUBE + "/status", this::status, Gate.Open.TO_READERS);
    routes.get(CUBE + "/segments", request -> reply(request, CubeJson.segments(cube(request))));
    routes.get(CUBE + "/rejects", this::rejects);
    routes.post(CUBE + "/pause", this::pause);
    routes.post(CUBE + "/resume", this::resume);
  }

  private Cubes cubes() {
    return roles.catalog().cubes();
  }

  private CubeSnapshot cube(Context request) {
    return roles.catalog().snapshot(request.pathParam("name"), Gate.caller(request)::mayRead);
  }

  private void list(Context request) {
    ObjectNode body = Call.JSON.createObjectNode();
    ArrayNode cubes = body.putArray("cubes");
    Gate.caller(request)
        .cubes(roles.catalog())
        .forEach(cube -> cubes.add(statusOf(cube).setAll(CubeJson.columns(cube.cube()))));
    reply(request, body);
  }

  private void drop(Context request) {
    Call.refuseParameters(request);
    String name = cube(request).name();
    cubes().drop(name);
    roles.ingestion().reconcile();
    reply(request, Call.JSON.createObjectNode().put("name", name).put("change", "dropped"));
  }

  private void pause(Context request) {
    Call.refuseParameters(request);
    cubes().pause(request.pathParam("name"));
    roles.ingestion().reconcile();
    status(request);
  }

  private void resume(Context request) {
    roles
        .ingestion()
        .resume(
            request.pathParam("name"), new Call(request, "accept_gap").flag("accept_gap", false));
    status(request);
  }

  private void status(Context request) {
    reply(request, statusOf(cube(request)));
  }

  private ObjectNode statusOf(CubeSnapshot cube) {
    ObjectNode status = CubeJson.status(cube, roles.ingestion().status(cube));
    ObjectNode rejects = status.putObject("rejects_by_reason");
    ObjectNode nullRates = status.putObject("null_rates");
    Quality quality = roles.ingestion().qualityOf(cube.uuid());
    if (quality != null) {
      quality.rejects().forEach(rejects::put);
      Tally recent = quality.recent();
      recent.nulls().keySet().forEach(column -> nullRates.put(column, recent.nullRate(column)));
    }
    return status;
  }

  private void propose(Context request) {
    String topic = request.pathParam("topic");
    String timeFormat = new Call(request, "time_format").text("time_format").orElse(null);
    Proposal proposal = new Proposal(false);
    TopicSample.read(roles.ingestion().brokers(), topic, proposal::add);
    reply(
        request,
        Call.JSON.createObjectNode().put("cube_file", proposal.write(topic, topic, timeFormat)));
  }

  private void rejects(Context request) {
    Call call = new Call(request, "limit", "before");
    int limit = (int) call.count("limit", DEFAULT_REJECTS, MAX_REJECTS);
    long before = call.count("before", Long.MAX_VALUE, Long.MAX_VALUE);
    reply(
        request,
        CubeJson.rejects(roles.catalog().rejects().list(cube(request).uuid(), before, limit)));
  }
}
