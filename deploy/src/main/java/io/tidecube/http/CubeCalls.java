package io.tidecube.http;

import static io.tidecube.http.HttpApi.reply;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Cubes;
import io.tidecube.catalog.Quality;
import io.tidecube.catalog.Tally;
import io.tidecube.cube.YamlWriter;
import io.tidecube.kafka.TopicSample;
import io.tidecube.propose.Proposal;
import java.time.Duration;
import java.util.Locale;

/** The calls that steer and inspect cubes. */
record CubeCalls(Roles roles) {
  static final String CUBE = "/api/cubes/{name}";

  private static final int DEFAULT_REJECTS = 100;
  private static final int MAX_REJECTS = 10_000;
  private static final Duration BROKER_PATIENCE = Duration.ofSeconds(10);

  void route(RoutesConfig routes) {
    routes.get("/api/cubes", this::list, Gate.Open.TO_READERS);
    routes.get(CUBE, this::file, Gate.Open.TO_READERS);
    routes.get("/api/topics", this::topics);
    routes.post("/api/topics/{topic}/proposal", this::propose);
    routes.delete(CUBE, this::drop);
    routes.get(CUBE + "/status", this::status, Gate.Open.TO_READERS);
    routes.get(CUBE + "/segments", this::segments);
    routes.get(CUBE + "/cuboids", this::cuboids);
    routes.get(CUBE + "/samples", this::samples, Gate.Open.TO_READERS);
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
    body.put("time", CubeJson.time(roles.catalog().clock().instant()));
    ArrayNode cubes = body.putArray("cubes");
    Gate.caller(request)
        .cubes(roles.catalog())
        .forEach(cube -> cubes.add(statusOf(cube).setAll(CubeJson.columns(cube.cube()))));
    reply(request, body);
  }

  private void file(Context request) {
    String json = cube(request).cube().json();
    switch (new Call(request, "format").text("format").orElse("json").toLowerCase(Locale.ROOT)) {
      case "json" -> request.result(json.getBytes(UTF_8));
      case "yaml" ->
          request.contentType(HttpApi.YAML_TYPE).result(YamlWriter.write(json).getBytes(UTF_8));
      default -> throw Call.invalid("format must be json or yaml.");
    }
  }

  private void segments(Context request) {
    boolean withCuboids = new Call(request, "cuboids").flag("cuboids", true);
    reply(request, CubeJson.segments(cube(request), withCuboids));
  }

  private void cuboids(Context request) {
    CubeSnapshot cube = cube(request);
    reply(
        request,
        CubeJson.cuboids(
            CuboidUse.of(cube.segments(), roles.catalog().history().entries(cube.uuid()))));
  }

  private void samples(Context request) {
    ObjectNode body = Call.JSON.createObjectNode();
    body.putPOJO("samples", SampleQueries.of(cube(request), roles.catalog().clock().instant()));
    reply(request, body);
  }

  private void topics(Context request) {
    ObjectNode body = Call.JSON.createObjectNode();
    roles.ingestion().brokers().topicNames(BROKER_PATIENCE).forEach(body.putArray("topics")::add);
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
    Quality quality = roles.catalog().commits().quality(cube.uuid());
    quality.rejects().forEach(rejects::put);
    Tally recent = quality.recent();
    recent.nulls().keySet().forEach(column -> nullRates.put(column, recent.nullRate(column)));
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
