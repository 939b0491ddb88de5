package io.tidecube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.catalog.LookupSnapshot;
import io.tidecube.catalog.Lookups;
import io.tidecube.column.Field;
import io.tidecube.cube.CubeFile;
import io.tidecube.cube.Lookup;
import io.tidecube.cube.LookupFile;
import io.tidecube.decode.LookupDecoder;
import io.tidecube.input.InputOptions;
import io.tidecube.input.InputText;
import io.tidecube.load.SentFile;
import io.tidecube.load.SentFiles;
import io.tidecube.load.Upload;
import java.io.ByteArrayInputStream;
import java.util.List;

/** The calls that define, load and drop lookups. */
final class LookupCalls {
  private static final String LOOKUPS = "/api/lookups";
  private static final String LOOKUP = LOOKUPS + "/{name}";

  private final Roles roles;
  private final Lookups lookups;

  LookupCalls(Roles roles) {
    this.roles = roles;
    lookups = roles.catalog().lookups();
  }

  void route(RoutesConfig routes) {
    routes.get(LOOKUPS, this::list, Gate.Open.TO_READERS);
    routes.post(LOOKUPS, this::apply);
    routes.put(LOOKUP, this::apply);
    routes.get(
        LOOKUP, request -> HttpApi.reply(request, json(named(request))), Gate.Open.TO_READERS);
    routes.delete(LOOKUP, this::drop);
    routes.put(LOOKUP + "/rows", this::load);
    routes.post(LOOKUP + "/rows", this::load);
  }

  private List<LookupSnapshot> visible(Context request) {
    return Gate.caller(request).tables(roles.catalog()).lookups();
  }

  private LookupSnapshot named(Context request) {
    return Lookups.existing(visible(request), request.pathParam("name"));
  }

  private void list(Context request) {
    ObjectNode body = Call.JSON.createObjectNode();
    body.putArray("lookups").addAll(visible(request).stream().map(LookupCalls::json).toList());
    HttpApi.reply(request, body);
  }

  private void apply(Context request) {
    Call.ofQuery(request);
    Lookup lookup;
    try (InputText text =
        InputText.open("The lookup file", new ByteArrayInputStream(Call.body(request)), UTF_8)) {
      lookup = LookupFile.parse(text.readAll(CubeFile.MAX_CHARACTERS));
    }
    String sentAs = request.pathParamMap().getOrDefault("name", lookup.name());
    if (!sentAs.equalsIgnoreCase(lookup.name())) {
      throw Call.invalid(
          "The lookup file is named "
              + lookup.name()
              + ", but was sent as "
              + sentAs
              + ". Use one name for both.");
    }
    Lookups.Applied applied = lookups.apply(lookup);
    HttpApi.reply(request, json(applied.lookup()).put("change", CubeJson.word(applied.outcome())));
  }

  private void load(Context request) {
    Call call = Call.ofQuery(request, FileCall.READ_ARGUMENTS.toArray(String[]::new));
    InputOptions options =
        FileCall.optionsOf(
            call, String.valueOf(request.contentType()).startsWith("text/csv") ? "csv" : null);
    if (call.flag("check", false)) {
      Call.discardBody(request);
      HttpApi.reply(request, json(named(request)));
      return;
    }
    Lookup lookup = named(request).next();
    String name = call.text("name").orElse("The file");
    try (SentFiles sent =
        SentFiles.receive(
            roles.loads().scratch(), new Upload(request.bodyInputStream(), name, 0))) {
      HttpApi.reply(request, replace(lookup, sent.files().get(0), options));
    }
    roles.ingestion().reconcile();
  }

  /** One at a time, since each holds a whole lookup in memory. */
  private synchronized ObjectNode replace(Lookup lookup, SentFile file, InputOptions options) {
    LookupDecoder.Result read = LookupDecoder.read(lookup, file.path(), file.name(), options);
    ObjectNode reply = json(lookups.load(read.rows()));
    read.notes().forEach(reply.putArray("notes")::add);
    return reply;
  }

  private void drop(Context request) {
    Call.refuseParameters(request);
    String name = named(request).name();
    lookups.drop(name);
    HttpApi.reply(request, Call.JSON.createObjectNode().put("name", name).put("change", "dropped"));
  }

  private static ObjectNode json(LookupSnapshot snapshot) {
    Lookup pending = snapshot.pending();
    return definition(snapshot.lookup())
        .put("version", snapshot.version())
        .put("rows", snapshot.rows())
        .put("loaded", CubeJson.time(snapshot.loadedAt()))
        .set("pending", pending == null ? null : definition(pending));
  }

  private static ObjectNode definition(Lookup lookup) {
    ObjectNode json = Call.JSON.createObjectNode().put("name", lookup.name());
    lookup.key().stream().map(Field::name).forEach(json.putArray("key")::add);
    ObjectNode columns = json.putObject("columns");
    lookup.columns().forEach(field -> columns.put(field.name(), field.type().toString()));
    return json;
  }
}
