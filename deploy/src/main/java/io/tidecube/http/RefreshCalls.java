package io.tidecube.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.catalog.Ledger;
import io.tidecube.cube.Cube;
import io.tidecube.load.SentFiles;
import io.tidecube.refresh.Condition;
import io.tidecube.refresh.Refresh;
import io.tidecube.refresh.Refresh.Flag;
import io.tidecube.refresh.Refresh.Source;
import io.tidecube.refresh.Span;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that change a cube's past, and account for that. */
record RefreshCalls(Roles roles) {
  void route(RoutesConfig routes) {
    routes.post(CubeCalls.CUBE + "/refresh", this::refresh);
    routes.post(CubeCalls.CUBE + "/rejects/replay", this::replay);
    routes.get(CubeCalls.CUBE + "/ledger", this::ledger);
  }

  private CubeSnapshot cube(Context request) {
    return roles.catalog().snapshot(request.pathParam("name"));
  }

  private void refresh(Context request) throws InterruptedException {
    FileCall call =
        new FileCall(request, !sendsFiles(request), "source", "where", "empty", "dry_run");
    Cube cube = cube(request).cube();
    Job.Request asked = call.request(Job.Kind.REFRESH, cube);
    if (cube.time().declared()
        && (asked.from() == Long.MIN_VALUE || asked.to() == Long.MAX_VALUE)) {
      throw Call.invalid(
          "A refresh replaces a range of time. Give both from and to, which is itself left out.");
    }
    String where = call.arguments.text("where").orElse(null);
    if (where != null) {
      Condition.check(cube, where);
    }
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    Stream.of(Flag.EMPTY, Flag.DRY_RUN)
        .filter(flag -> call.arguments.flag(CubeJson.word(flag), false))
        .forEach(flags::add);
    Source source =
        source(call.arguments, sendsFiles(request), where == null && flags.contains(Flag.EMPTY));
    if (source == Source.FILES) {
      replace(request, call, cube, where, flags);
    } else if (!call.onlyChecked()) {
      Refresh refresh = Refresh.of(new Span(asked.from(), asked.to()), source, where, flags);
      new JobCalls(roles)
          .follow(
              request,
              call.arguments.flag("wait", false),
              roles.refreshes().refresh(cube, refresh, () -> {}));
    }
  }

  private static boolean sendsFiles(Context request) {
    return request.queryParam("name") != null
        || "application/x-tar".equalsIgnoreCase(request.contentType())
        || "files".equals(request.queryParam("source"));
  }

  private static Source source(Call call, boolean files, boolean onlyEmpty) {
    Optional<String> named = call.text("source");
    if (files) {
      if (named.filter(name -> !name.equals("files")).isPresent()) {
        throw Call.invalid("A refresh reads either files or another source. Leave one out.");
      }
      return Source.FILES;
    }
    return named
        .map(
            name ->
                Stream.of(Source.RAW, Source.KAFKA)
                    .filter(known -> known.toString().equalsIgnoreCase(name))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            Call.invalid(
                                "source must be raw or kafka, not "
                                    + name
                                    + ". For files, send them.")))
        .orElse(onlyEmpty ? Source.NOTHING : Source.STORED);
  }

  /** Puts the call's files in place of its range. */
  void replace(Context request, FileCall call, Cube cube, @Nullable String where, Set<Flag> flags)
      throws InterruptedException {
    Job.Request asked = call.request(Job.Kind.REFRESH, cube);
    boolean wait = call.arguments.flag("wait", false);
    if (call.onlyChecked()) {
      return;
    }
    SentFiles sent = call.receive(roles.loads());
    Refresh refresh =
        new Refresh(
            new Span(asked.from(), asked.to()),
            Source.FILES,
            sent.files(),
            call.options,
            where,
            flags);
    new JobCalls(roles)
        .follow(request, wait, roles.refreshes().refresh(cube, refresh, sent::close));
  }

  private void replay(Context request) throws InterruptedException {
    boolean wait = new Call(request, "wait").flag("wait", false);
    new JobCalls(roles).follow(request, wait, roles.refreshes().replay(cube(request)));
  }

  private void ledger(Context request) {
    Call.refuseParameters(request);
    CubeSnapshot cube = cube(request);
    Ledger.Statement ledger = roles.catalog().ledger().of(cube.uuid());
    ObjectNode body =
        Call.JSON
            .createObjectNode()
            .put("accepted", ledger.accepted())
            .put("events", ledger.events());
    ArrayNode entries = body.putArray("entries");
    for (Ledger.Entry entry : ledger.entries()) {
      new Span(entry.from(), entry.to())
          .writeTo(
              entries
                  .addObject()
                  .put("at", CubeJson.time(entry.at()))
                  .put("kind", CubeJson.word(entry.kind())),
              cube.cube())
          .put("removed", entry.removed())
          .put("added", entry.added())
          .put("change", entry.change());
    }
    HttpApi.reply(request, body);
  }
}
