package io.tidecube.query.scan;

import io.tidecube.column.Field;

/** Says that only the first rows in the order of a field matter. */
public record Leading(Field field, First first) {}
