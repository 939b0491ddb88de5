package io.tidecube.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.tidecube.catalog.CubeSnapshot;
import io.tidecube.catalog.Job;
import io.tidecube.load.ArrivingBackfill;
import io.tidecube.load.Backfill;
import io.tidecube.load.LoadJobs;
import io.tidecube.load.SentFiles;
import io.tidecube.load.Upload;
import java.util.Set;
import java.util.concurrent.CountDownLatch;

/** The call that adds history from files. */
record BackfillCall(Roles roles) {
  void route(RoutesConfig routes) {
    routes.post(CubeCalls.CUBE + "/backfill", this::backfill);
  }

  private void backfill(Context request) throws InterruptedException {
    FileCall call = new FileCall(request, "append", "replace");
    CubeSnapshot cube = roles.catalog().snapshot(request.pathParam("name"));
    boolean append = call.arguments.flag("append", false);
    if (call.arguments.flag("replace", false)) {
      if (append) {
        throw Call.invalid("append and replace contradict each other. Keep one.");
      }
      new RefreshCalls(roles).replace(request, call, cube.cube(), null, Set.of());
      return;
    }
    boolean wait = call.arguments.flag("wait", false);
    Job.Request job = call.request(Job.Kind.BACKFILL, cube.cube());
    long to = Backfill.end(cube.cube(), job.from(), job.to(), append);
    if (call.onlyChecked()) {
      return;
    }
    Backfill.Terms terms = new Backfill.Terms(call.options, job.from(), to, append);
    LoadJobs loads = roles.loads();
    Job submitted;
    if (loads.isIdle()) {
      Upload upload = call.upload();
      CountDownLatch ended = new CountDownLatch(1);
      submitted =
          loads.submit(
              cube.name(),
              job,
              new ArrivingBackfill(upload, loads.scratch(), terms),
              ended::countDown);
      ended.await();
      upload.skipRest();
    } else {
      SentFiles sent = call.receive(loads);
      submitted =
          loads.submit(cube.name(), job, Backfill.portable(sent.files(), terms), sent::close);
    }
    new JobCalls(roles).follow(request, wait, submitted);
  }
}
