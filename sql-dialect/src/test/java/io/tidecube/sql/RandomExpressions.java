package io.tidecube.sql;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.Pattern;

/** Well-typed random expressions over the columns of the sample table. */
final class RandomExpressions {
  /**
   * For each type, its leaves and then its compound forms, where {@code <x>} is a part of type x.
   */
  private static final Map<Character, List<String>> FORMS =
      Map.of(
          'i',
              List.of(
                  "i;id;b;3;(-2);0;7",
                  "(<i> + <i>);(<i> - <i>);(<i> * <i>);(<i> / <i>);(<i> % <i>);abs(<i>);length(<s>);(<n>)::bigint;(<f>)::bigint;(<d> - <d>);strpos(<s>, <s>)"),
          'n',
              List.of(
                  "n;1.5;0.001;(-12.50);10000.0;i::numeric",
                  "(<n> + <i>);(<n> - <n>);(<n> * <n>);(<n> / <n>);(<i> / <n>);(<n> % <n>);round(<n>, i);trunc(<n>, 1);floor(<n>);ceil(<n>);sqrt(abs(<n>));ln(abs(<n>) + 1);extract(FIELD from <t>);extract(FIELD from <l>);extract(epoch from <v>);(<f>)::numeric"),
          'f',
              List.of(
                  "f;0.5::float8",
                  "(<f> + <n>);(<f> * <i>);(<f> / <f>);round(<f>);floor(<f>);(<n>)::float8;date_part('FIELD', <t>)"),
          's',
              List.of(
                  "s;k;'b'::text;'lo W'::text",
                  "(<s> || <s>);(<s> || <i>);upper(<s>);substr(<s>, i, 3);left(<s>, i);right(<s>, i);lpad(<s>, i, <s>);replace(<s>, <s>, <s>);btrim(<s>, <s>);(<n>)::text;(<f>)::text;(<t>)::text;(<l>)::text;(<v>)::text;concat(<b>, <d>);to_char(<t>, 'IYYY-IW Dy HH12:MI am')"),
          'b',
              List.of(
                  "ok;true;null::bool",
                  "(<i> CMP <n>);(<f> CMP <i>);(<s> CMP <s>);(<t> CMP <l>);(<d> CMP <t>);(<v> CMP <v>);(not <b>);(ok and <b>);(ok or <b>);(<s> like '%b%');(<i> in (1, 3, i));(<n> is null);(<i> is distinct from <i>)"),
          't',
              List.of(
                  "ts;'2024-03-10 02:30'::timestamptz",
                  "(<t> + <v>);(<t> - <v>);date_trunc('UNIT', <t>);date_trunc('UNIT', <t>, 'ZONE');(<l>)::timestamptz;(<d>)::timestamptz;(<l> at time zone 'ZONE')"),
          'l',
              List.of(
                  "lt;timestamp '2024-11-03 01:30'",
                  "(<l> + <v>);(<d> - <v>);date_trunc('UNIT', <l>);(<t>)::timestamp;(<t> at time zone 'ZONE')"),
          'd', List.of("d;date '2024-02-29'", "(<t>)::date;(<l>)::date;(<d> + i)"),
          'v',
              List.of(
                  "interval '1 day';interval '90 minutes';interval '1 mon -2 days';interval '-1 year 00:00:00.5'",
                  "(<v> + <v>);(<v> - <v>);(<v> * i);(<v> * 0.37);(<v> / 7);(ts - <t>);age(lt, <l>);justify_hours(<v>)"));

  private static final Pattern HOLE = Pattern.compile("<([a-z])>|FIELD|UNIT|ZONE|CMP");

  private final SplittableRandom random;

  RandomExpressions(long seed) {
    random = new SplittableRandom(seed);
  }

  String next() {
    return of("infsbtldv".charAt(random.nextInt(FORMS.size())), 3);
  }

  private String of(char type, int depth) {
    String forms = FORMS.get(type).get(depth == 0 || random.nextInt(6) == 0 ? 0 : 1);
    if (depth > 0 && random.nextInt(12) == 0) {
      forms =
          "coalesce(<_>, <_>);greatest(<_>, <_>);nullif(<_>, <_>);(case when <b> then <_> end)"
              .replace('_', type);
    }
    return HOLE.matcher(Samples.pick(random, forms.split(";")))
        .replaceAll(
            hole ->
                hole.group(1) != null
                    ? of(hole.group(1).charAt(0), depth - 1)
                    : word(hole.group()));
  }

  private String word(String hole) {
    return switch (hole) {
      case "FIELD" ->
          Samples.pick(
              random, "epoch", "second", "minute", "hour", "day", "dow", "doy", "week", "month",
              "quarter", "isoyear");
      case "UNIT" ->
          Samples.pick(random, "minute", "hour", "day", "week", "month", "quarter", "year");
      case "ZONE" -> Samples.ZONES.get(random.nextInt(Samples.ZONES.size())).getId();
      default -> Samples.pick(random, "=", "<>", "<", ">=");
    };
  }
}
