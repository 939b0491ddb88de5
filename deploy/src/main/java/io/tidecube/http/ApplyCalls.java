package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.catalog.Cubes;
import io.tidecube.catalog.Job;
import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.input.InputText;
import io.tidecube.refresh.Rebuild;
import io.tidecube.refresh.Refreshes;
import java.io.ByteArrayInputStream;
import java.util.Optional;

/** The calls that create or change a cube from its file. */
record ApplyCalls(Roles roles) {
  void route(RoutesConfig routes) {
    routes.post("/api/cubes", this::apply);
    routes.put(CubeCalls.CUBE, this::apply);
  }

  private void apply(Context request) {
    Call call = Call.ofQuery(request, "dry_run", "force");
    boolean dryRun = call.flag("dry_run", false);
    boolean force = call.flag("force", false);
    String file;
    try (InputText text =
        InputText.open("The cube file", new ByteArrayInputStream(Call.body(request)), UTF_8)) {
      file = text.readAll(CubeFile.MAX_CHARACTERS);
    }
    if (request.pathParamMap().containsKey("name")) {
      Cubes.checkName(request.pathParam("name"), file);
    }
    Cubes cubes = roles.catalog().cubes();
    Cubes.Applied applied = dryRun ? cubes.preview(file) : cubes.apply(file, force);
    roles.ingestion().reconcile();
    ObjectNode body =
        Call.JSON
            .createObjectNode()
            .put("name", applied.cube().name())
            .put("topic", CubeJson.topic(applied.cube()))
            .put("change", CubeJson.word(applied.outcome()))
            .put("version", applied.definitionVersion())
            .put("dry_run", dryRun);
    applied.changes().forEach(body.putArray("changes")::add);
    applied.losses().forEach(body.putArray("losses")::add);
    ArrayNode rebuilds = body.putArray("rebuilds");
    ArrayNode missing = body.putArray("missing");
    roles
        .catalog()
        .findByUuid(applied.uuid())
        .ifPresent(
            cube -> {
              Cube definition = dryRun ? applied.cube() : cube.cube();
              Refreshes refreshes = roles.refreshes();
              for (Rebuild rebuild : refreshes.plan(cube, definition)) {
                String obstacle =
                    rebuild.obstacle() != null
                            || dryRun
                            || roles.served().contains(ServerRole.CONTROL)
                        ? rebuild.obstacle()
                        : "this server does not load data: apply the file again on one with the control role";
                if (obstacle != null) {
                  rebuild.range().writeTo(missing.addObject(), definition).put("reason", obstacle);
                  continue;
                }
                Optional<Job> begun =
                    applied.outcome() == Cubes.Outcome.UNCHANGED
                        ? refreshes.rebuilding(cube, rebuild)
                        : Optional.empty();
                rebuild
                    .range()
                    .writeTo(rebuilds.addObject(), definition)
                    .put("source", rebuild.source().toString())
                    .put(
                        "job",
                        dryRun
                            ? null
                            : begun.orElseGet(() -> refreshes.rebuild(cube, rebuild)).id());
              }
            });
    HttpApi.reply(request, body);
  }
}
