package io.tidecube.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Makes up a shop's click stream. A few users and products are very active and most are rare. A
 * user keeps one country and device, and a product one category and price.
 */
final class Shop {
  private static final List<String> COUNTRIES =
      List.of(
          "US DE GB FR IN BR JP CA ES IT NL AU MX PL SE KR CH AT BE DK NO FI PT IE CZ NZ SG AR CL ZA GR RO"
              .split(" ", -1));
  private static final List<String> DEVICES = List.of("phone", "laptop", "tablet", "tv");
  private static final List<String> REFERRERS =
      List.of("none", "search", "newsletter", "advert", "video", "forum");
  private static final List<String> ACTIONS =
      List.of("browse", "wishlist", "basket", "purchase", "rate");
  private static final double[] ACTION_SHARES = {0.66, 0.12, 0.12, 0.08, 0.02};
  private static final List<String> CATEGORIES =
      List.of(
          "lamp kettle rug chair mug clock vase blanket mirror basket shelf pan desk towel stool candle"
              .split(" ", -1));
  private static final List<String> STYLES =
      List.of("amber", "harbor", "linen", "slate", "meadow", "copper", "birch");

  private final SplittableRandom random;
  private final int users;
  private final int products;

  Shop(long seed, int users, int products) {
    this.random = new SplittableRandom(seed);
    this.users = users;
    this.products = products;
  }

  /**
   * The next event, in JSON. Most arrive within seconds of happening, and one in 500 up to two days
   * after.
   */
  byte[] event(long arrivalMillis) {
    long delay = random.nextLong(random.nextInt(500) == 0 ? Duration.ofDays(2).toMillis() : 10_000);
    SplittableRandom user = new SplittableRandom(rank(random, users, 0.65));
    int productRank = rank(random, products, 0.95);
    SplittableRandom product = new SplittableRandom(-1L - productRank);
    String category = pick(product, CATEGORIES);
    String action = action();
    int quantity = 1 + rank(random, 5, 1.5);
    StringBuilder json =
        new StringBuilder(256)
            .append("{\"ts\":")
            .append(arrivalMillis - delay)
            .append(",\"user_id\":\"")
            .append(Long.toUnsignedString(user.nextLong(), 36))
            .append("\",\"country\":\"")
            .append(pick(user, COUNTRIES))
            .append("\",\"device\":\"")
            .append(pick(user, DEVICES))
            .append("\",\"referrer\":\"")
            .append(pick(random, REFERRERS))
            .append("\",\"action\":\"")
            .append(action)
            .append("\",\"category\":\"")
            .append(category)
            .append("\",\"product\":\"")
            .append(STYLES.get(productRank % STYLES.size()))
            .append('-')
            .append(category)
            .append('-')
            .append(productRank)
            .append("\",\"quantity\":")
            .append(quantity)
            .append(",\"load_ms\":")
            .append(20 + (int) (60 * random.nextExponential() * (1 + random.nextExponential())));
    if (action.equals("purchase")) {
      json.append(",\"revenue\":")
          .append(BigDecimal.valueOf((long) quantity * product.nextInt(450, 12_000), 2));
    }
    return json.append('}').toString().getBytes(UTF_8);
  }

  private String action() {
    double left = random.nextDouble();
    int action = 0;
    while (action < ACTIONS.size() - 1 && left >= ACTION_SHARES[action]) {
      left -= ACTION_SHARES[action++];
    }
    return ACTIONS.get(action);
  }

  private static String pick(SplittableRandom random, List<String> choices) {
    return choices.get(rank(random, choices.size(), 1.3));
  }

  /** A rank below the count, from a power law whose exponent is not 1. */
  private static int rank(SplittableRandom random, int count, double exponent) {
    double power = 1 - exponent;
    double place =
        Math.pow(1 + random.nextDouble() * (Math.pow(count + 1.0, power) - 1), 1 / power);
    return Math.min(count, (int) place) - 1;
  }
}
