package io.tidecube.demo;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * What the shop sells. A few products draw most of the interest, and cheap ones sell more easily.
 */
final class Assortment {
  record Product(String name, String category, int cents) {
    /** The chance that a look at it puts it in the basket. */
    double appeal() {
      return 0.9 / Math.pow(cents, 0.28);
    }
  }

  /** Each category's goods, with their usual prices. */
  private static final String GOODS =
      """
      Kitchen: Kettle 49, Skillet 59, Chef Knife 79, Mug 12, Cutting Board 29, Coffee Grinder 69
      Lighting: Floor Lamp 129, Desk Lamp 55, Pendant 89, Candle 14, Lantern 35
      Textiles: Blanket 65, Bath Towel 22, Duvet Cover 85, Cushion 25, Wool Rug 189
      Furniture: Armchair 349, Side Table 119, Bookshelf 179, Stool 69, Desk 279
      Decor: Vase 32, Mirror 95, Wall Clock 45, Print 28
      Garden: Planter 26, Watering Can 24, Hammock 99""";

  private static final List<String> LINES =
      List.of(
          "Alder Amber Birch Cove Dune Fjord Harbor Heath Juniper Meadow Pebble Slate"
              .split(" ", -1));

  private final List<Product> byInterest = new ArrayList<>();

  Assortment(Random random) {
    for (String department : GOODS.lines().toList()) {
      String[] parts = department.split(": ", 2);
      for (String good : parts[1].split(", ", -1)) {
        int space = good.lastIndexOf(' ');
        for (String line : LINES) {
          double price = Integer.parseInt(good.substring(space + 1)) * random.nextDouble(0.7, 1.4);
          byInterest.add(
              new Product(
                  line + " " + good.substring(0, space), parts[0], ((int) price) * 100 + 90));
        }
      }
    }
    Collections.shuffle(byInterest, random);
  }

  /** By Zipf's law, with its head flattened. */
  Product pick(Random random) {
    double head = 4;
    double rank = head * Math.pow(1 + byInterest.size() / head, random.nextDouble()) - head;
    return byInterest.get(Math.min((int) rank, byInterest.size() - 1));
  }
}
