package io.tidecube.demo;

import io.tidecube.demo.Assortment.Product;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * Makes up a shop's events, visit by visit. Visitors come in their own evenings, and more of them
 * at weekends. They look at a few products, and some fill a basket and buy it. Those who were here
 * lately are the likeliest to come back.
 */
final class Shop {
  private record Country(String code, int share, int hoursFromUtc) {}

  private record Event(long millis, String json) {}

  private static final List<Country> COUNTRIES =
      List.of(
          new Country("DE", 26, 1),
          new Country("GB", 18, 0),
          new Country("US", 15, -6),
          new Country("FR", 11, 1),
          new Country("NL", 7, 1),
          new Country("ES", 5, 1),
          new Country("IT", 5, 1),
          new Country("SE", 4, 1),
          new Country("PL", 3, 1),
          new Country("CA", 3, -5),
          new Country("AU", 2, 10),
          new Country("JP", 1, 9));
  private static final int[] COUNTRY_SHARES = COUNTRIES.stream().mapToInt(Country::share).toArray();
  private static final List<String> DEVICES = List.of("phone", "laptop", "tablet");
  private static final int[] DEVICE_SHARES = {58, 33, 9};
  private static final double[] DEVICE_CHECKOUTS = {0.3, 0.5, 0.4};
  private static final int[] DEVICE_LOAD_MILLIS = {620, 340, 480};
  private static final List<String> REFERRERS =
      List.of("search", "direct", "social", "advert", "newsletter");
  private static final int[] FIRST_REFERRERS = {46, 8, 24, 21, 1};
  private static final int[] LATER_REFERRERS = {22, 46, 8, 6, 18};

  /** Traffic in each local hour, in percent of the busiest. */
  private static final int[] HOURS = {
    22, 12, 7, 5, 5, 8, 17, 32, 44, 52, 57, 62, 70, 68, 61, 59, 62, 69, 79, 92, 100, 95, 72, 43
  };

  /** From Monday. */
  private static final double[] WEEKDAYS = {1, 0.94, 0.92, 0.95, 0.86, 1.12, 1.32};

  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final double PEAK_VISITS_A_DAY = 2_400;
  private static final double DAILY_GROWTH = 1.004;
  private static final double RETURNING_SHARE = 0.56;
  private static final double SALE_VISITS_A_SECOND = 2;
  private static final int REMEMBERED_VISITS = 1 << 17;
  private static final int SOONEST_RETURN_VISITS = 600;
  private static final int STEP_MILLIS = 5_000;

  private final Random random = new Random(1);
  private final Assortment assortment = new Assortment(random);
  private final PriorityQueue<Event> pending =
      new PriorityQueue<>(Comparator.comparingLong(Event::millis));

  /** The visitors of the latest visits, as a ring. */
  private final int[] visitors = new int[REMEMBERED_VISITS];

  private final long saleMillis;
  private long clockMillis;
  private long visits;
  private int newestVisitor = REMEMBERED_VISITS / 2;

  /** From the second time on, a sale draws a crowd that comes in waves at any hour. */
  Shop(Instant opening, Instant sale) {
    clockMillis = opening.toEpochMilli();
    saleMillis = sale.toEpochMilli();
    Arrays.setAll(visitors, unused -> random.nextInt(newestVisitor));
  }

  /** Gives the JSON of the events before a time that have not been given yet, in order. */
  void runUntil(Instant time, Consumer<String> out) {
    long until = time.toEpochMilli();
    while (clockMillis < until) {
      int step = (int) Math.min(STEP_MILLIS, until - clockMillis);
      double expected = visitsPerMilli() * step;
      for (double at = random.nextExponential(); at < expected; at += random.nextExponential()) {
        arrive(clockMillis + (long) (step * at / expected));
      }
      clockMillis += step;
      while (!pending.isEmpty() && pending.element().millis() < clockMillis) {
        out.accept(pending.remove().json());
      }
    }
  }

  private double visitsPerMilli() {
    if (clockMillis >= saleMillis) {
      double seconds = (double) (clockMillis - saleMillis) / 1000;
      return SALE_VISITS_A_SECOND
          * (1 + 0.45 * Math.sin(seconds / 13) + 0.25 * Math.sin(seconds / 47))
          / 1000;
    }
    long day = clockMillis / DAY_MILLIS;
    long daysAgo = saleMillis / DAY_MILLIS - day;
    double campaign = daysAgo % 24 == 12 ? 1.7 : daysAgo % 24 == 11 ? 1.25 : 1;
    return PEAK_VISITS_A_DAY
        * WEEKDAYS[LocalDate.ofEpochDay(day).getDayOfWeek().getValue() - 1]
        * campaign
        / Math.pow(DAILY_GROWTH, (double) daysAgo)
        / (double) DAY_MILLIS;
  }

  private void arrive(long millis) {
    boolean returning = random.nextDouble() < RETURNING_SHARE;
    // The chance of a return falls as the inverse of the time since the last visit.
    long visitsAgo =
        (long)
            (SOONEST_RETURN_VISITS
                * Math.pow(
                    (double) REMEMBERED_VISITS / SOONEST_RETURN_VISITS, random.nextDouble()));
    int visitor =
        returning
            ? visitors[Math.floorMod(visits - visitsAgo, REMEMBERED_VISITS)]
            : ++newestVisitor;
    SplittableRandom traits = new SplittableRandom(visitor);
    Country country = COUNTRIES.get(pick(COUNTRY_SHARES, traits.nextInt(100)));
    int hour = Math.floorMod(Duration.ofMillis(millis).toHours() + country.hoursFromUtc(), 24);
    if (millis < saleMillis && random.nextInt(100) >= HOURS[hour]) {
      return;
    }
    visitors[(int) (visits++ % REMEMBERED_VISITS)] = visitor;
    int device = pick(DEVICE_SHARES, traits.nextInt(100));
    String who =
        "\",\"user_id\":\"u"
            + visitor
            + "\",\"country\":\""
            + country.code()
            + "\",\"device\":\""
            + DEVICES.get(device)
            + "\",\"referrer\":\""
            + REFERRERS.get(
                pick(returning ? LATER_REFERRERS : FIRST_REFERRERS, random.nextInt(100)));
    browse(millis, who, device, returning);
  }

  private void browse(long arrival, String who, int device, boolean returning) {
    long millis = arrival;
    List<Product> basket = new ArrayList<>();
    do {
      Product product = assortment.pick(random);
      millis = act(millis, who, device, "view", product, "");
      if (random.nextDouble() < product.appeal() * (returning ? 1.2 : 0.7)) {
        basket.add(product);
        millis = act(millis, who, device, "basket", product, "");
      }
    } while (random.nextDouble() < 0.68);
    if (random.nextDouble() < DEVICE_CHECKOUTS[device]) {
      for (Product product : basket) {
        int quantity = 1 + (int) (random.nextExponential() * 1800 / product.cents());
        BigDecimal revenue = BigDecimal.valueOf((long) quantity * product.cents(), 2);
        millis =
            act(
                millis,
                who,
                device,
                "purchase",
                product,
                ",\"quantity\":" + quantity + ",\"revenue\":" + revenue);
      }
    }
  }

  /** Gives the time of the visitor's next step. */
  private long act(
      long millis, String who, int device, String action, Product product, String more) {
    pending.add(
        new Event(
            millis,
            "{\"ts\":\""
                + Instant.ofEpochMilli(millis)
                + who
                + "\",\"action\":\""
                + action
                + "\",\"category\":\""
                + product.category()
                + "\",\"product\":\""
                + product.name()
                + "\",\"load_ms\":"
                + (int) (DEVICE_LOAD_MILLIS[device] * Math.exp(0.55 * random.nextGaussian()))
                + more
                + "}"));
    return millis + 500 + (long) (4_000 * random.nextExponential());
  }

  /** Shares add up to 100, and the draw is below that. */
  private static int pick(int[] shares, int draw) {
    int choice = 0;
    for (int left = draw; left >= shares[choice]; choice++) {
      left -= shares[choice];
    }
    return choice;
  }
}
