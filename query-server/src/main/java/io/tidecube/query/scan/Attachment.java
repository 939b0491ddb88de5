package io.tidecube.query.scan;

import java.util.List;

/**
 * A small relation that is joined to the scanned rows.
 *
 * @param offset the position of its first column in the scanned row
 * @param matches gives, for a scanned row, the numbers of the rows to join as an {@code int[]}
 */
public record Attachment(int offset, int width, List<Object[]> rows, Computed matches) {}
