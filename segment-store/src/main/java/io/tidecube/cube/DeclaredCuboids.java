package io.tidecube.cube;

import io.tidecube.column.Field;
import io.tidecube.measure.Measure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the {@code cuboids} of a cube file, and refuses rules that contradict each other. */
record DeclaredCuboids(DeclaredColumns columns, List<Field> dimensions, DeclaredMeasures measures) {
  private static final int MAX_GROUPS = 100;

  CuboidRules read(Setting cuboids) {
    List<Setting> groups = cuboids.withKeys("budget", "groups").get("groups").items();
    if (groups.size() > MAX_GROUPS) {
      throw cuboids.error("a cube has at most " + MAX_GROUPS + " groups. Remove some.");
    }
    return new CuboidRules(
        cuboids.get("budget").orElse(CuboidRules.DEFAULT.budget(), Setting::share),
        groups.stream().map(this::group).toList());
  }

  private CuboidRules.Group group(Setting group) {
    group.withKeys("include", "mandatory", "hierarchies", "joints", "max_dimensions", "measures");
    List<Field> include = group.get("include").orElse(dimensions, columns::resolveAll);
    for (Field field : include) {
      if (!dimensions.contains(field)) {
        throw group
            .get("include")
            .error(
                field + " is not a dimension. Add it to dimensions, or take it out of the group.");
      }
    }
    Map<Field, String> ruled = new HashMap<>();
    return new CuboidRules.Group(
        include,
        rule(group.get("mandatory"), "mandatory", include, ruled),
        rules(group.get("hierarchies"), "in the hierarchy", include, ruled),
        rules(group.get("joints"), "in the joint", include, ruled),
        group
            .get("max_dimensions")
            .orElse(include.size(), cap -> cap.integer(0, CubeFile.MAX_DIMENSIONS)),
        group.get("measures").orElse(measures.withCounters(), this::groupMeasures));
  }

  private List<List<Field>> rules(
      Setting lists, String role, List<Field> include, Map<Field, String> ruled) {
    List<List<Field>> rules = new ArrayList<>();
    for (Setting list : lists.items()) {
      if (list.shape() != Setting.Shape.LIST) {
        throw list.mustBe("a list of lists, such as [[country, city]]");
      }
      rules.add(rule(list, role + " " + columns.resolveAll(list), include, ruled));
    }
    return rules.stream().filter(rule -> !rule.isEmpty()).toList();
  }

  private List<Field> rule(
      Setting list, String role, List<Field> include, Map<Field, String> ruled) {
    List<Field> fields = columns.resolveAll(list);
    for (Field field : fields) {
      if (!include.contains(field)) {
        throw list.error(
            field + " is " + role + ", but the group does not include it. Add it to include.");
      }
      String other = ruled.put(field, role);
      if (other != null) {
        throw list.error(
            field
                + " is both "
                + other
                + " and "
                + role
                + ". A dimension can be in one rule of a group.");
      }
    }
    return fields;
  }

  /** A group may leave out a measure's parameter: it gets the cube's. */
  private List<Measure> groupMeasures(Setting list) {
    List<Measure> stored = measures.withCounters();
    return new DeclaredMeasures(list, columns)
        .withCounters().stream()
            .map(
                wanted ->
                    stored.stream()
                        .filter(
                            has ->
                                has.kind() == wanted.kind() && has.inputs().equals(wanted.inputs()))
                        .findFirst()
                        .orElseThrow(
                            () ->
                                list.error(
                                    wanted
                                        + " is not a measure of the cube. Add it to the cube's measures,"
                                        + " or take it out of the group.")))
            .toList();
  }
}
