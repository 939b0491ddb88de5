package io.tidecube.console;

import static io.tidecube.console.Browser.eventually;
import static io.tidecube.testing.TestServer.sale;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tidecube.testing.TestServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** An analyst's work. */
class SqlPageIT {
  @RegisterExtension static final Browser browser = new Browser();
  private static final TestServer server = TestServer.shared();
  private static final String MARKUP = "<img src=x onerror=alert(1)><b id=injected>bold</b>";
  private static final String CELLS = ".rows td";

  @BeforeAll
  static void load() {
    server.load(
        "web_sql",
        sale("2025-03-01T10:15:00Z", "Bonn", "ann", "1.50"),
        sale("2025-03-02T11:00:00Z", "Bonn", "bo", "2.50"),
        sale("2025-03-02T12:00:00Z", MARKUP, "ann", "-3"));
  }

  @BeforeEach
  void open() {
    browser.open(server.url() + "/#/sql");
  }

  @Test
  void countsSizesInThousandsAsTheCommandDoes() {
    assertThat(
            browser.script(
                "return import('/console/parts/format.js').then(format => [0, 999, 1000, 999960, 1536000000].map(format.bytes))"))
        .isEqualTo(List.of("0 B", "999 B", "1.0 kB", "1.0 MB", "1.5 GB"));
  }

  @Test
  void runsASampleInOneClickAndShowsItsRoute() {
    browser.open(server.url() + "/#/cubes/web_sql");
    browser.press("Unique buyer");
    browser.seeExactly(CELLS, "2025-03-01", "1", "2025-03-02", "2");
    browser.seeExactly(".result .badge", "Exact");
    browser.see(".u-legend", "uniques");
    browser.see("[data-label=Cuboid]", "count_distinct(buyer)");

    browser.press("Percentiles of amount");
    browser.seeExactly(".result .badge", "≈ Approximate");
  }

  @Test
  void keepsMarkupAsTextInTablesChartsErrorsAndHistory() {
    browser.query(
        "SELECT city, SUM(amount) AS \"" + MARKUP + "\" FROM web_sql GROUP BY 1 ORDER BY 2");
    browser.seeExactly(CELLS, MARKUP, "-3.00", "Bonn", "4.00");
    browser.seeExactly(".bars > bdi", MARKUP, "Bonn");
    browser.see(".rows th", MARKUP);
    browser.see(".history", MARKUP);
    assertNoMarkup();

    browser.query("SELECT ts, city, COUNT(*) FROM web_sql GROUP BY 1, 2");
    browser.see(".u-legend", MARKUP, "Bonn");
    assertNoMarkup();

    browser.query("SELECT \"" + MARKUP + "\" FROM web_sql");
    browser.see("[role=alert]", MARKUP, "does not exist");
    browser.seeExactly(CELLS);
    assertNoMarkup();
  }

  @Test
  void notEvenALibraryCouldParseTextAsMarkup() {
    browser.editorText();
    browser.script("document.querySelector('h1').innerHTML = arguments[0]", MARKUP);
    browser.seeExactly("h1", MARKUP);
    assertNoMarkup();
  }

  private static void assertNoMarkup() {
    assertThat(browser.script("return document.querySelector('main img, #injected')")).isNull();
  }

  @Test
  void keepsEveryDigitAndDisarmsFormulasOnlyInTheFile() throws IOException {
    browser.query(
        """
        SELECT * FROM (VALUES
          (9007199254740993, -12345678901234567890.12345678901234567890, '=1+1'),
          (-1, 0.10, ' @x, "1.0"'),
          (NULL, NULL, ''),
          (0, 1, 'größe')) AS t(id, exact, "+name")""");
    browser.seeExactly(
        CELLS,
        "9007199254740993",
        "-12345678901234567890.12345678901234567890",
        "=1+1",
        "-1",
        "0.10",
        " @x, \"1.0\"",
        "NULL",
        "NULL",
        "",
        "0",
        "1",
        "größe");
    browser.press("Export CSV");
    assertThat(browser.downloaded("answer.csv").split("\r\n", -1))
        .containsExactly(
            "\uFEFF\"id\",\"exact\",\"'+name\"",
            "9007199254740993,-12345678901234567890.12345678901234567890,\"'=1+1\"",
            "-1,0.10,\"' @x, \"\"1.0\"\"\"",
            ",,\"\"",
            "0,1,\"größe\"",
            "");
  }

  @Test
  void completesAndRunsByKeyboardAndRemembersTheQuery() {
    browser.see(".tables", "web_sql");
    browser.paste("SELECT COUNT(*) FROM web_sql WHERE ");
    browser.click(".editor .ace_scroller");
    browser.type("cit");
    browser.see(".ace_autocomplete", "city", "varchar");
    browser.type(Keys.ARROW_DOWN, Keys.ENTER, " = 'Bonn'");
    browser.controlEnter();
    browser.seeExactly(CELLS, "2");
    browser.seeExactly(".chart .value", "2");
    browser.type(Keys.TAB);
    assertThat(browser.script("return document.activeElement.textContent").toString())
        .startsWith("Run");

    browser.paste("");
    browser.reload();
    assertThat(browser.editorText()).isEmpty();
    browser.press(By.cssSelector(".history button"));
    browser.seeExactly(CELLS, "2");
    assertThat(browser.editorText()).isEqualTo("SELECT COUNT(*) FROM web_sql WHERE city = 'Bonn'");
  }

  @Test
  void refreshesByItself() {
    server.load("web_refresh", sale("2025-03-01", "Bonn", "ann", "1"));
    browser.query("SELECT COUNT(*) FROM web_refresh");
    browser.seeExactly(CELLS, "1");
    browser.click("footer option[value='1']");
    server.produce("web_refresh", List.of(sale("2025-03-01", "Bonn", "bo", "1")));
    browser.seeExactly(CELLS, "2");
  }

  @Test
  void cancellingEndsTheQueryOnTheServer() {
    browser.query(
        "SELECT COUNT(*) AS endless FROM generate_series(1, 99999) a, generate_series(1, 99999) b WHERE a + b < 0");
    eventually(() -> assertThat(server.api().get("queries").toString()).contains("endless"));
    browser.press("Cancel");
    browser.see("main", "The query was cancelled");
    // Sooner than the query's own time limit would end it.
    await()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () -> assertThat(server.api().get("queries").toString()).doesNotContain("endless"));
  }
}
