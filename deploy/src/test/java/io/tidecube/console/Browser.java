package io.tidecube.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Dimension;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.RemoteWebDriver;

/**
 * Headless Chromium, in which every look and every step waits for the page. A test fails if a
 * script threw or broke the page's security policy, and then leaves a screenshot in target.
 */
final class Browser implements BeforeAllCallback, AfterEachCallback, AfterAllCallback {
  static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Dimension WIDE = new Dimension(1360, 1600);

  private ChromeDriverService service;
  private RemoteWebDriver driver;
  private Path downloads;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    downloads = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "downloads");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(onPath("chromium", "chromium-browser", "google-chrome"))
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--no-proxy-server",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-breakpad",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--force-prefers-reduced-motion")
            .setExperimentalOption(
                "prefs",
                Map.of(
                    "download.default_directory",
                    downloads.toString(),
                    "credentials_enable_service",
                    false,
                    "profile.password_manager_leak_detection",
                    false,
                    "safebrowsing.enabled",
                    false));
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(onPath("chromedriver"))
            .usingAnyFreePort()
            .withTimeout(PATIENCE)
            .build();
    service.start();
    driver = new RemoteWebDriver(service.getUrl(), options, false);
    driver.manage().window().setSize(WIDE);
  }

  private static File onPath(String... names) {
    return Stream.of(names)
        .flatMap(
            name ->
                Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                    .map(folder -> new File(folder, name)))
        .filter(File::canExecute)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("Put " + names[0] + " on the PATH."));
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    if (context.getExecutionException().isPresent()) {
      Files.write(
          Path.of("target", context.getRequiredTestMethod().getName() + ".png"),
          driver.getScreenshotAs(OutputType.BYTES));
    }
    script("try { sessionStorage.clear(); localStorage.clear() } catch {}");
    driver.get("about:blank");
    driver.manage().window().setSize(WIDE);
    assertThat(
            driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .filter(
                    message ->
                        !message.matches(".*(/api/\\S* - Failed to load resource|net::ERR_).*")))
        .as("errors in the browser")
        .isEmpty();
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (driver != null) {
      driver.quit();
    }
    if (service != null) {
      service.stop();
    }
  }

  static void eventually(ThrowingRunnable step) {
    await()
        .atMost(PATIENCE)
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(50))
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step);
  }

  void open(String url) {
    driver.get(url);
  }

  void reload() {
    driver.navigate().refresh();
  }

  void narrow() {
    driver.manage().window().setSize(new Dimension(390, 800));
  }

  Object script(String code, Object... arguments) {
    return driver.executeScript(code, arguments);
  }

  /** The text of each visible match, as it is now. */
  List<String> texts(String selector) {
    var found =
        (List<?>)
            script(
                "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.textContent)",
                selector);
    return found.stream().map(String::valueOf).toList();
  }

  /** Waits until the matches, between them, hold each of the texts. */
  void see(String selector, String... texts) {
    eventually(() -> assertThat(String.join("\n", texts(selector))).as(selector).contains(texts));
  }

  /** Waits until the matches are just these. */
  void seeExactly(String selector, String... texts) {
    eventually(() -> assertThat(texts(selector)).as(selector).containsExactly(texts));
  }

  /** Presses the link or button that has this label, once it is enabled. */
  void press(String label) {
    press(
        By.xpath(
            "(//a|//button[not(@disabled)])[text()='%1$s' or span='%1$s' or @aria-label='%1$s']"
                .formatted(label)));
  }

  /** By keyboard, since a click can miss while a live page shifts. */
  void press(By element) {
    eventually(() -> driver.findElement(element).sendKeys(Keys.ENTER));
  }

  void click(String selector) {
    eventually(() -> driver.findElement(By.cssSelector(selector)).click());
  }

  void fill(String selector, String text) {
    eventually(
        () -> {
          driver.findElement(By.cssSelector(selector)).clear();
          driver.findElement(By.cssSelector(selector)).sendKeys(text);
        });
  }

  /** Types wherever the focus is. */
  void type(CharSequence... keys) {
    new Actions(driver).sendKeys(keys).perform();
  }

  void controlEnter() {
    new Actions(driver).keyDown(Keys.CONTROL).sendKeys(Keys.ENTER).keyUp(Keys.CONTROL).perform();
  }

  String editorText() {
    eventually(() -> assertThat(texts(".editor.ace_editor")).isNotEmpty());
    return (String) script("return ace.edit(document.querySelector('.editor')).getValue()");
  }

  /** As pasting would. Typed keys would also bring indentation and closing brackets. */
  void paste(String text) {
    editorText();
    script("ace.edit(document.querySelector('.editor')).setValue(arguments[0], 1)", text);
  }

  void query(String sql) {
    paste(sql);
    press("Run");
  }

  String downloaded(String name) throws IOException {
    Path file = downloads.resolve(name);
    eventually(() -> assertThat(file).isNotEmptyFile());
    return Files.readString(file);
  }
}
