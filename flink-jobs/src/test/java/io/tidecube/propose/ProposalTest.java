package io.tidecube.propose;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidecube.cube.Cube;
import io.tidecube.cube.CubeFile;
import io.tidecube.cuboid.TimeLevel;
import io.tidecube.decode.EventDecoder;
import io.tidecube.measure.Measure;
import java.time.Clock;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProposalTest {
  @Test
  void aProposalAcceptsEveryEventOfItsSample() {
    List<String> events =
        IntStream.range(0, 3000)
            .mapToObj(
                n ->
                    """
                    {"createdAt": %d, "geo": {"city": "c%d"}, "user_id": %d, "event": "e%d", "Price: EUR": "%s", "zip": "0%d",
                     "status": %d, "ok": %b, "ratio": 1.5e-%d, "tags": [], "null": "x", "born": "1990-01-0%d"}
                    """
                        .formatted(
                            1714989600000L + n,
                            n % 30,
                            n % 1500,
                            n,
                            n % 50 == 0 ? "NA" : n + ".25",
                            n % 9,
                            200 + n % 3,
                            n % 2 == 0,
                            n % 9,
                            1 + n % 9))
            .toList();
    Cube cube = CubeFile.parse(propose(events).write("Web Orders", "web.orders", null), null);
    assertThat(cube.name()).isEqualTo("web_orders");
    assertThat(List.of(cube.time().field().name(), cube.time().format(), cube.time().grain()))
        .containsExactly("createdat", "epoch_millis", TimeLevel.MINUTE);
    assertThat(cube.dimensions())
        .extracting(field -> field + " " + field.type())
        .containsExactly(
            "geo_city varchar",
            "zip varchar",
            "status bigint",
            "ok boolean",
            "null varchar",
            "born date");
    assertThat(cube.measures())
        .extracting(Measure::toString)
        .contains(
            "count_distinct(user_id)",
            "approx_count_distinct(event)",
            "sum(price_eur)",
            "max(ratio)");

    EventDecoder decoder = new EventDecoder(cube, Clock.systemUTC());
    events.stream()
        .map(event -> event.getBytes(UTF_8))
        .forEach(event -> assertThat(decoder.add(event, 0, event.length)).isNull());
    assertThat(decoder.tally().nulls())
        .containsEntry("price_eur", 60L)
        .containsEntry("geo_city", 0L);
  }

  @Test
  void whatCouldBeReadTwoWaysIsLeftToTheUser() {
    assertThat(
            propose(List.of("{\"day\": \"01/02/2024 9:30\"}", "{\"day\": \"13/02/2024 10:00\"}"))
                .write("t", "t", null))
        .contains("format: \"d/M/yyyy H:mm\"");
    Proposal ambiguous = propose(List.of("{\"day\": \"01/02/2024\"}"));
    assertThatThrownBy(() -> ambiguous.write("t", "t", null))
        .hasMessageContainingAll("d/M/yyyy", "M/d/yyyy");
    assertThat(ambiguous.write("t", "t", "M/d/yyyy")).contains("M/d/yyyy");
    assertThatThrownBy(
            () ->
                propose(List.of("{\"ts\": \"2024-01-02\", \"n\": \"1,234\"}"))
                    .write("t", "t", null))
        .hasMessageContaining("--decimal-comma");
    assertThatThrownBy(() -> propose(List.of("{\"n\": 1714989600}", "oops")).write("t", "t", null))
        .hasMessageContaining("looks like a time");
  }

  @Test
  void sumsOnlyQuantities() {
    Random random = new Random(1);
    List<String> events =
        IntStream.range(0, 5000)
            .mapToObj(
                n ->
                    """
                    {"ts": "2024-01-02", "row": %s, "parcel": %s, "invoiceNo": %s, "picked_up": %s, "due": %s,
                     "updated_at": %s, "pickup_lat": 48.%s, "drive_time": %s, "parcels": %s,
                     "fee_per_day": %s, "deposit": %s, "stars": %s}"""
                        .formatted(
                            n,
                            random.nextInt(4000),
                            random.nextInt(90_000),
                            100 * random.nextInt(24) + random.nextInt(60),
                            20240101 + random.nextInt(28),
                            1714989600 + random.nextInt(99_999),
                            random.nextInt(100_000),
                            random.nextInt(700),
                            random.nextInt(9),
                            random.nextInt(40),
                            50 * random.nextInt(48),
                            1 + random.nextInt(5)))
            .toList();
    List<String> measures =
        CubeFile.parse(propose(events).write("parcels_2024", null, null), null).measures().stream()
            .map(Measure::toString)
            .toList();
    assertThat(measures)
        .contains(
            "count_distinct(parcel)", "count_distinct(invoiceno)", "min(picked_up)", "max(due)")
        .filteredOn(measure -> measure.startsWith("sum"))
        .containsExactly(
            "sum(drive_time)", "sum(parcels)", "sum(fee_per_day)", "sum(deposit)", "sum(stars)");
  }

  @Test
  void saysWhatKeepsAColumnFromBeingANumberOrTheTime() {
    String file =
        propose(
                List.of(
                    "{\"ts\": \"2024-01-02\", \"price\": \"$1.50\", \"zip\": \"01234\"}",
                    "{\"ts\": \"2024-01-03\", \"price\": \"$2\", \"zip\": \"04321\"}",
                    "{\"ts\": \"Total\\nkeep_raw: 1d\", \"price\": \"$3.50\"}"))
            .write("t", null, null);
    assertThat(file)
        .contains("No column looks like a time", "like Total?keep_raw: 1d\n", "like $1.50\n")
        .doesNotContain("like 01234");
  }

  private static Proposal propose(List<String> events) {
    Proposal proposal = new Proposal(false);
    events.forEach(event -> proposal.add(event.getBytes(UTF_8)));
    return proposal;
  }
}
