package io.tidecube.query.scan;

import io.tidecube.column.Field;
import io.tidecube.sql.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An expression over the scanned row, which holds the cube's fields and then the columns of each
 * {@link Attachment}.
 *
 * @param inputs the positions in that row that it reads
 * @param plain the field that it merely names, if so and if that is not the time
 * @param among what it tests, if it is a condition of that kind
 */
public record Computed(
    List<Integer> inputs, Expression expression, @Nullable Field plain, @Nullable Among among) {}
