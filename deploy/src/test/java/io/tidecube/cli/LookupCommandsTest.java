package io.tidecube.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookupCommandsTest {
  private static final TestServer server = TestServer.shared();

  private static Outcome client(String input, String... args) {
    return Outcome.of(Map.of(), input, false, Outcome.at(server.url(), args));
  }

  @Test
  void takesALookupFromItsFileToAJoinAndDropsIt(@TempDir Path folder) throws IOException {
    String lookup =
        "{name: cli_tiers, key: buyer, columns: {buyer: varchar, tier: varchar, rate: double}}";
    assertThat(client(lookup, "apply", "-").succeeded())
        .contains("Lookup cli_tiers created", "tidecube load");
    assertThat(client("", "sql", "SELECT * FROM cli_tiers").failed()).contains("first rows");
    client(
            "{name: cli_orders, columns: {buyer: varchar, tier: {lookup: cli_tiers.tier, by: buyer}}, dimensions: [tier]}",
            "apply",
            "-")
        .succeeded();
    assertThat(client("buyer,tier,rate\nann,a,1\nann,b,2\n", "load", "cli_tiers", "-").failed())
        .contains("line 3: duplicate key", "line 2");
    assertThat(
            client(
                    "\uFEFFTiers;;\r\nBuyer;Tier;Rate\r\nann;gold;0,5\r\nbo;tin;NA\r\n",
                    "load",
                    "cli_tiers",
                    "-",
                    "--decimal-comma",
                    "--null",
                    "NA")
                .succeeded())
        .contains("2 rows, as version 1");
    assertThat(server.rows("SELECT * FROM cli_tiers"))
        .isEqualTo("[[\"ann\",\"gold\",0.5],[\"bo\",\"tin\",null]]");
    assertThat(client("", "lookups").succeeded()).containsPattern("cli_tiers +buyer +2 +1");
    assertThat(
            server.rows(
                "SELECT COUNT(*) FROM information_schema.columns WHERE table_name = 'cli_tiers'"))
        .isEqualTo("[[3]]");

    Path orders = Files.writeString(folder.resolve("orders.csv"), "buyer\nann\nann\nbo\ncy\n");
    client("", "backfill", "cli_orders", orders.toString()).succeeded();
    String join =
        "SELECT t.tier, COUNT(*) FROM cli_orders JOIN cli_tiers t USING (buyer) GROUP BY 1 ORDER BY 1";
    assertThat(server.rows(join)).isEqualTo("[[\"gold\",2],[\"tin\",1]]");
    client("{\"buyer\":\"ann\",\"tier\":\"lead\"}", "load", "cli_tiers", "-").succeeded();
    assertThat(client("", "sql", join).failed()).contains("tidecube refresh cli_orders.");

    assertThat(client("", "drop", "cli_tiers").failed()).contains("cli_orders");
    client("", "drop", "cli_orders").succeeded();
    assertThat(client("", "drop", "CLI_tiers").succeeded()).contains("Lookup cli_tiers dropped");
    assertThat(client("", "load", "cli_tiers", "-").failed()).contains("no lookup cli_tiers");
  }
}
