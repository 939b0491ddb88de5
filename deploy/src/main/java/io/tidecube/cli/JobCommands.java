package io.tidecube.cli;

import static io.tidecube.cli.Table.count;
import static io.tidecube.cli.Table.size;
import static io.tidecube.cli.Table.text;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidecube.client.ApiClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The commands that start, follow and cancel long work. */
final class JobCommands {
  private static final long POLL_MILLIS = 200;

  private JobCommands() {}

  private static String percent(JsonNode job) {
    return Math.round(100 * job.path("progress").asDouble()) + "%";
  }

  private static String title(JsonNode job) {
    return "Job "
        + text(job.path("id"))
        + " ("
        + text(job.path("kind"))
        + " "
        + text(job.path("cube"))
        + ")";
  }

  /** Ctrl-C ends only the waiting, and says so. */
  private static JsonNode awaitEnd(Terminal terminal, ApiClient api, JsonNode started)
      throws InterruptedException {
    String id = text(started.path("id"));
    Thread farewell =
        new Thread(
            () ->
                terminal.say(
                    "\n"
                        + title(started)
                        + " goes on. To stop it, run: tidecube jobs --cancel "
                        + id));
    Runtime.getRuntime().addShutdownHook(farewell);
    JsonNode job = started;
    try (Progress progress = new Progress(terminal)) {
      while (!job.hasNonNull("ended")) {
        if (terminal.watched()) {
          progress.show(
              text(job.path("kind")) + " " + text(job.path("state")),
              job.path("progress").asDouble());
          Thread.sleep(POLL_MILLIS);
        }
        job = api.get("jobs/" + id + "?wait=" + !terminal.watched());
      }
      return job;
    } finally {
      Runtime.getRuntime().removeShutdownHook(farewell);
    }
  }

  /** A command that starts a job and by default follows it to its end. */
  abstract static class Starter extends ClientCommand {
    @Parameters(index = "0", paramLabel = "CUBE", description = "The cube's name.")
    String cube = "";

    @Option(names = "--no-wait", order = 50, description = "Return once the job is queued.")
    boolean noWait;

    void start(Terminal terminal, String call, Map<String, ?> arguments)
        throws InterruptedException {
      follow(terminal, api().post(cubePath(cube) + "/" + call, arguments));
    }

    /** Shows a job that was just queued, by default once it has ended. */
    void follow(Terminal terminal, JsonNode started) throws InterruptedException {
      JsonNode job = noWait ? started : awaitEnd(terminal, api(), started);
      if (!job.hasNonNull("error") || job.hasNonNull("result")) {
        show(terminal, job, () -> print(terminal, job));
      }
      if (job.hasNonNull("error")) {
        throw api().failure(job.path("error"));
      }
    }

    void print(Terminal terminal, JsonNode job) {
      terminal.print(title(job) + ": " + text(job.path("state")) + ".");
    }
  }

  @Command(
      name = "compact",
      description = "Merge a cube's segments now, open periods too.",
      footer = {
        "  tidecube compact clicks",
        "  tidecube compact clicks --level day --from 2025-03-01 --to 2025-03-08"
      })
  static final class Compact extends Starter {
    @Option(
        names = "--level",
        paramLabel = "day|week|month|year",
        description = "How far to merge. Default: ${DEFAULT-VALUE}.")
    String level = "month";

    @Option(
        names = "--from",
        paramLabel = "TIME",
        description = "Only from this date or time on, in the cube's zone.")
    @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Only before this date or time.")
    @Nullable String to;

    @Override
    void run(Terminal terminal) throws InterruptedException {
      Map<String, @Nullable Object> arguments = new HashMap<>();
      arguments.put("level", level);
      arguments.put("from", from);
      arguments.put("to", to);
      start(terminal, "compact", arguments);
    }
  }

  @Command(
      name = "optimize",
      description = "Plan a cube's cuboids from its query history, and build them.",
      footer = {"  tidecube optimize clicks --dry-run", "  tidecube optimize clicks"})
  static final class Optimize extends Starter {
    @Option(
        names = "--dry-run",
        description = "Only show the cuboids, their sizes and the queries they would help.")
    boolean dryRun;

    @Override
    void run(Terminal terminal) throws InterruptedException {
      if (dryRun) {
        JsonNode plan = api().post(cubePath(cube) + "/optimize", Map.of("dry_run", true));
        show(terminal, plan, () -> printPlan(terminal, plan));
      } else {
        start(terminal, "optimize", Map.of());
      }
    }

    private static void printPlan(Terminal terminal, JsonNode plan) {
      Table table = new Table("cuboid", "rows", "size", "time", "dimensions", "measures");
      List<String> helped = new ArrayList<>();
      int number = 0;
      for (JsonNode cuboid : plan.path("cuboids")) {
        number++;
        table.add(
            String.valueOf(number),
            count(cuboid.path("rows")),
            size(cuboid.path("bytes")),
            text(cuboid.path("time")),
            text(cuboid.path("dimensions")),
            text(cuboid.path("measures")));
        for (JsonNode query : cuboid.path("helps")) {
          helped.add("Cuboid " + number + " helps: " + text(query).replaceAll("\\s+", " "));
        }
      }
      table.print(terminal);
      helped.forEach(terminal::print);
      terminal.print(
          "About "
              + size(plan.path("bytes"))
              + " of a budget of "
              + size(plan.path("budget_bytes"))
              + ". Nothing was built.");
    }
  }

  @Command(
      name = "jobs",
      description = "List recent jobs, or follow or cancel one.",
      footer = {"  tidecube jobs", "  tidecube jobs --follow ID", "  tidecube jobs --cancel ID"})
  static final class Jobs extends ClientCommand {
    @Option(
        names = "--cancel",
        paramLabel = "ID",
        description = "Cancel a job. What it has finished stays.")
    @Nullable String cancel;

    @Option(
        names = "--follow",
        paramLabel = "ID",
        description = "Wait for a job's end, and fail if it does.")
    @Nullable String follow;

    private JsonNode ask(Terminal terminal) throws InterruptedException {
      if (follow != null && cancel != null) {
        throw misuse("Give --follow or --cancel, not both.");
      }
      if (follow != null) {
        return awaitEnd(terminal, api(), api().get("jobs/" + ApiClient.escape(follow)));
      }
      return cancel == null
          ? api().get("jobs")
          : api().post("jobs/" + ApiClient.escape(cancel) + "/cancel", Map.of());
    }

    @Override
    void run(Terminal terminal) throws InterruptedException {
      JsonNode reply = ask(terminal);
      Table table = new Table("id", "cube", "kind", "state", "progress", "created", "error");
      for (JsonNode job : reply.has("jobs") ? reply.path("jobs") : List.of(reply)) {
        table.add(
            text(job.path("id")),
            text(job.path("cube")),
            text(job.path("kind")),
            text(job.path("state")),
            percent(job),
            text(job.path("created")),
            text(job.at("/error/message")));
      }
      show(terminal, reply, () -> table.print(terminal));
      if (follow != null && reply.hasNonNull("error")) {
        throw api().failure(reply.path("error"));
      }
    }
  }
}
