package io.tidecube.console;

import static io.tidecube.console.Browser.eventually;
import static io.tidecube.testing.TestServer.sale;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidecube.testing.TestServer;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** An operator's work on cubes. */
class CubePagesIT {
  @RegisterExtension static final Browser browser = new Browser();
  private static final TestServer server = TestServer.shared();
  private static final String MARKUP = "<img src=x onerror=alert(1)><b id=injected>bold</b>";

  private static void open(String page) {
    browser.open(server.url() + "/#/" + page);
  }

  /** Its month is still open, so only a job would merge it that far. */
  private static String saleNow(String city) {
    return sale(Instant.now().toString(), city, "ann", "1.50");
  }

  @Test
  void createsACubeFromATopicAndFollowsIt() {
    server.produce("web_new", List.of(saleNow("Bonn"), saleNow("Graz")));
    open("new");
    browser.fill("[name=topic]", "web_none\n");
    browser.see("[role=alert]", "There is no topic web_none");
    eventually(
        () ->
            assertThat(browser.script("return document.querySelector('#topics [value=web_new]')"))
                .isNotNull());
    browser.fill("[name=topic]", "web_new\n");
    browser.see(".verdict", "This creates the cube web_new");
    String proposal = browser.editorText();
    assertThat(proposal).contains("city: varchar");

    browser.paste(proposal.replace("city: varchar", "city: varchr"));
    browser.see(".verdict [role=alert]", "line", "varchr");
    assertThat(browser.texts("button:disabled")).contains("Create cube");
    browser.paste(proposal);
    browser.press("Create cube");
    browser.see("header.title", "web_new", "Running");

    browser.press("Overview");
    server.produce("web_new", List.of(saleNow("Linz")));
    browser.seeExactly("tr:has(a[href$=web_new]) [data-label=Accepted]", "3");

    open("new");
    browser.paste(proposal);
    browser.see(".verdict [role=alert]", "There is already a cube web_new");
  }

  @Test
  void compactsOptimizesPausesAndResumes() {
    server.load("web_compact", saleNow("Bonn"));
    open("cubes/web_compact");
    browser.seeExactly(".segment.live", "1");
    server.produce("web_compact", List.of(saleNow("Graz"), saleNow("Graz")));
    server.awaitRecords("web_compact", 3);

    browser.press("Compact");
    browser.click("dialog [value=month]");
    browser.press("Compact now");
    browser.see(".jobs tbody", "Compact", "Succeeded");
    // The month may have ended between the sales.
    eventually(
        () ->
            assertThat(browser.texts(".segment.month").stream().mapToInt(Integer::parseInt).sum())
                .isEqualTo(3));
    browser.seeExactly(".segment:not(.month)");
    browser.press(By.cssSelector(".segment.month"));
    browser.see(".detail", "Month segment");

    browser.press("Optimize");
    browser.see("dialog", "plan has");
    browser.press("Optimize now");
    browser.see(".jobs tbody tr:first-child", "Optimize", "Succeeded");

    server.rows("SELECT COUNT(*) FROM web_compact");
    browser.press("Cuboids");
    browser.see("tbody tr:first-child", "By hour", "city", "count_distinct(buyer)");
    browser.seeExactly("tbody tr:first-child [data-label=Hits]", "1");

    browser.press("Pause");
    browser.see("header.title", "Paused");
    assertThat(server.status("web_compact").path("state").asText()).isEqualTo("paused");
    browser.press("Resume");
    browser.see("header.title", "Running");
  }

  @Test
  void showsRejectsAsTextAndPagesThroughThem() {
    String record = sale("2025-03-01", MARKUP, "ann", "\"" + MARKUP + "\"");
    server.load("web_rejects", record);
    open("cubes/web_rejects/rejects");
    browser.seeExactly(".rejects pre", record);
    browser.see(".rejects .heading", "amount", "<img src=x", "is not a number");
    assertThat(browser.script("return document.querySelector('main img, #injected')")).isNull();

    server.produce("web_rejects", Collections.nCopies(59, "not json"));
    browser.press("Show 59 new rejects");
    eventually(() -> assertThat(browser.texts(".rejects pre")).hasSize(50));
    browser.press("Show older");
    eventually(() -> assertThat(browser.texts(".rejects pre")).hasSize(60).endsWith(record));
  }

  @Test
  void asksBeforeAChangeOrADropDestroysData() {
    server.load("web_change", saleNow("Bonn"));
    open("cubes/web_change/definition");
    browser.see(".verdict", "the same as");
    browser.paste(browser.editorText().replace("  - percentile(amount)\n", ""));
    browser.reload();
    browser.see(".verdict", "Destroys data", "percentile(amount)");
    browser.press("Apply");
    browser.see("dialog", "percentile(amount)");
    browser.type(Keys.ESCAPE);
    browser.seeExactly("dialog");
    assertThat(server.api().get("cubes/web_change").toString()).contains("percentile");
    browser.press("Apply");
    browser.press("Apply and lose it");
    browser.see(".verdict", "the same as");
    assertThat(server.api().get("cubes/web_change").toString()).doesNotContain("percentile");

    browser.press("Drop this cube…");
    browser.fill("dialog input", "web\n");
    assertThat(browser.texts("dialog")).hasSize(1);
    browser.fill("dialog input", "web_change\n");
    browser.seeExactly("h1", "Overview");
    open("cubes/web_change");
    browser.see("main", "There is no cube web_change");
  }

  @Test
  void noPageIsWiderThanANarrowScreen() {
    String cube = "web_a_cube_whose_name_is_a_good_deal_longer_than_a_phone";
    server.load(cube, saleNow("Bonn"), "x".repeat(500));
    String page = "cubes/" + cube;
    browser.narrow();
    Map.of(
            "",
            "Last commit",
            "sql",
            "History",
            "new",
            "Valid",
            page,
            "Live segments",
            page + "/columns",
            "percentile",
            page + "/cuboids",
            "By hour",
            page + "/rejects",
            "xxx",
            page + "/definition",
            "Valid")
        .forEach(
            (path, landmark) -> {
              open(path);
              browser.see("main", landmark);
              eventually(
                  () ->
                      assertThat(
                              browser.script(
                                  "const page = document.documentElement; return page.scrollWidth - page.clientWidth"))
                          .as(path)
                          .isEqualTo(0L));
            });
  }
}
