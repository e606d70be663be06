package org.kmrank.report;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.bidi.browsingcontext.BrowsingContext;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.logging.LoggingPreferences;
import org.openqa.selenium.remote.RemoteWebDriver;

/** The Chromium or the Firefox on the PATH, headless. Chromium also keeps a record of its console and its requests. */
public final class Browser implements AutoCloseable {
    static final int WIDE = 1280;

    private static final int HEIGHT = 900;
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final Pattern REQUEST = Pattern.compile("\"url\":\"([^\"#]*)");
    /** Selenium warns that it has no bindings for the DevTools events, which are not used. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final RemoteWebDriver driver;
    private final IntConsumer resizer;
    private int width;
    private String address = "";

    private Browser(RemoteWebDriver driver, IntConsumer resizer) {
        this.driver = driver;
        this.resizer = resizer;
        resize(WIDE);
    }

    public static Browser chromium(Path downloads) {
        SELENIUM.setLevel(Level.SEVERE);
        LoggingPreferences logs = new LoggingPreferences();
        logs.enable(LogType.BROWSER, Level.ALL);
        logs.enable(LogType.PERFORMANCE, Level.ALL);
        ChromeOptions options = new ChromeOptions()
                .setBinary(program("chromium"))
                .addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync")
                .addArguments("--disable-background-networking", "--disable-component-update")
                .setExperimentalOption(
                        "prefs",
                        Map.of(
                                "download.default_directory",
                                downloads.toString(),
                                "profile.default_content_setting_values.automatic_downloads",
                                1));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability(ChromeOptions.LOGGING_PREFS, logs);
        ChromeDriver driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver"))
                        .build(),
                options);
        return new Browser(
                driver,
                width -> driver.executeCdpCommand(
                        "Emulation.setDeviceMetricsOverride",
                        Map.of("width", width, "height", HEIGHT, "deviceScaleFactor", 1, "mobile", false)));
    }

    static Browser firefox(Path downloads) {
        SELENIUM.setLevel(Level.SEVERE);
        File firefox = program("firefox");
        // conda-forge puts a script on the PATH, and the driver wants the program behind it.
        Path behind = firefox.toPath().resolveSibling("FirefoxApp/firefox");
        FirefoxOptions options = new FirefoxOptions()
                .setBinary(Files.isExecutable(behind) ? behind : firefox.toPath())
                .addArguments("--headless")
                .addPreference("browser.download.folderList", 2)
                .addPreference("browser.download.dir", downloads.toString())
                .addPreference("browser.download.alwaysOpenPanel", false)
                .addPreference("browser.download.viewableInternally.enabledTypes", "")
                .addPreference("dom.ipc.processPrelaunch.enabled", false)
                .enableBiDi();
        FirefoxDriver driver = new FirefoxDriver(
                new GeckoDriverService.Builder()
                        .usingDriverExecutable(program("geckodriver"))
                        .build(),
                options);
        return new Browser(
                driver, width -> new BrowsingContext(driver, driver.getWindowHandle()).setViewport(width, HEIGHT));
    }

    /** Without it the tests are skipped, unless they are required. */
    private static File program(String name) {
        Optional<File> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .map(Path::toFile)
                .findFirst();
        if (found.isEmpty()) {
            assumeTrue("1".equals(System.getenv("KMRANK_REQUIRE_BROWSER_TESTS")), name + " is not on the PATH");
        }
        return found.orElseThrow(() -> new IllegalStateException(name + " is not on the PATH"));
    }

    /** Opens a file afresh, and returns when it is drawn. */
    public void open(Path file) {
        open(file.toUri().toString());
    }

    void open(String link) {
        // An address that differs only after its # would not load the page again.
        if (link.split("#", -1)[0].equals(address) && link.contains("#")) {
            leave();
        }
        address = link.split("#", -1)[0];
        driver.get(link);
        settle();
    }

    String link() {
        return String.valueOf(driver.getCurrentUrl());
    }

    void leave() {
        driver.get("about:blank");
    }

    void back() {
        driver.navigate().back();
        settle();
    }

    void reload() {
        driver.navigate().refresh();
        settle();
    }

    void resize(int pixels) {
        if (width != pixels) {
            width = pixels;
            resizer.accept(pixels);
            settle();
        }
    }

    /** Plots are drawn in the frame after a change, which has ended when the next begins. */
    void settle() {
        driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
    }

    /** The expression may use all(selector) for a list of elements. */
    public Object evaluate(String expression) {
        return driver.executeScript(
                "const all = (selector) => [...document.querySelectorAll(selector)]; return " + expression);
    }

    List<String> strings(String expression) {
        return ((List<?>) evaluate(expression)).stream().map(String::valueOf).toList();
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    void click(String selector) {
        evaluate("(node => node.closest('select') ?? node)(all(`" + selector
                + "`)[0]).scrollIntoView({block: 'center'})");
        find(selector).click();
        settle();
    }

    /** Moves the pointer to a point of a plot, which an expression gives as {x, y} in the plot's own coordinates. */
    Actions pointAt(String plot, String point) {
        List<String> place = strings("""
                ((svg, {x, y}) => {
                  scrollBy(0, svg.getBoundingClientRect().top + y - innerHeight / 2);
                  const box = svg.getBoundingClientRect();
                  return [box.left + x, box.top + y].map(Math.round);
                })(all(`%s`)[0], %s)""".formatted(plot, point));
        Actions actions = new Actions(driver);
        return actions.tick(actions.getActivePointer()
                .createPointerMove(
                        Duration.ZERO,
                        PointerInput.Origin.viewport(),
                        Integer.parseInt(place.get(0)),
                        Integer.parseInt(place.get(1))));
    }

    void choose(String menu, String value) {
        click("select[name=" + menu + "] option[value='" + value + "']");
    }

    void type(String selector, CharSequence... keys) {
        find(selector).sendKeys(keys);
        settle();
    }

    /** Replaces a field's text with that of the clipboard. */
    void paste(String selector) {
        click(selector);
        new Actions(driver)
                .keyDown(Keys.CONTROL)
                .sendKeys("av")
                .keyUp(Keys.CONTROL)
                .perform();
        settle();
    }

    void press(CharSequence key) {
        new Actions(driver).sendKeys(key).perform();
    }

    /** Replaces the search box's text in one go, as pasting does. */
    public void search(String text) {
        driver.executeScript("""
                const box = document.querySelector('textarea');
                box.value = arguments[0];
                box.dispatchEvent(new InputEvent('input'));""", text);
        settle();
    }

    String text(String selector) {
        return texts(selector).getFirst();
    }

    List<String> texts(String selector) {
        return strings("all(`" + selector + "`).map(node => node.textContent)");
    }

    void waitUntil(BooleanSupplier condition) {
        long end = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean() && System.nanoTime() < end) {
            settle();
        }
    }

    /** Lays the page out for paper or for the screen; Chromium only. */
    void showAs(String medium) {
        ((ChromeDriver) driver).executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", medium));
        settle();
    }

    /** What was written to the console since the last call; the page's policy reports a blocked request there too. */
    List<String> console() {
        return log(LogType.BROWSER);
    }

    /** What was asked for since the last call, but for reports and their inline data. */
    List<String> requests() {
        return log(LogType.PERFORMANCE).stream()
                .filter(event -> event.contains("\"Network.requestWillBeSent\""))
                .flatMap(event -> REQUEST.matcher(event).results())
                .map(match -> match.group(1))
                .filter(url -> !url.matches("(data|blob):.*|file:.*\\.html"))
                .toList();
    }

    private List<String> log(String type) {
        return driver instanceof ChromeDriver
                ? driver.manage().logs().get(type).getAll().stream()
                        .map(LogEntry::getMessage)
                        .toList()
                : List.of();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
