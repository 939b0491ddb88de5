package io.tidecube.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.backup.BackupWriter;
import io.tidecube.catalog.Catalog;
import io.tidecube.verify.Report;
import io.tidecube.verify.Verifier;

/** The calls that read a whole store. None names a path on the server. */
public final class StoreCalls {
  private final Catalog catalog;

  StoreCalls(Catalog catalog) {
    this.catalog = catalog;
  }

  void route(RoutesConfig routes) {
    routes.post("/api/verify", this::verify);
    routes.post("/api/backup", this::backUp);
  }

  private void verify(Context request) {
    Call call = new Call(request, "cube", "quick");
    HttpApi.reply(
        request,
        json(
            new Verifier(catalog)
                .verify(call.text("cube").orElse(null), call.flag("quick", false))));
  }

  private void backUp(Context request) {
    Call.refuseParameters(request);
    request.contentType("application/zip");
    BackupWriter.write(catalog, HttpApi.replyStream(request));
  }

  public static JsonNode json(Report report) {
    ObjectNode body =
        Call.JSON
            .createObjectNode()
            .put("ok", report.ok())
            .put("files", report.tables().stream().mapToLong(Report.Table::files).sum())
            .put("bytes", report.tables().stream().mapToLong(Report.Table::bytes).sum());
    return body.setAll(Call.JSON.<ObjectNode>valueToTree(report));
  }
}
