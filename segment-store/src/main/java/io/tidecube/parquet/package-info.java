/**
 * Writes and reads Parquet a whole column chunk at a time, with no Hadoop and no call per value. It
 * reads only the encodings that it writes; any Parquet reader can read those.
 */
@NullMarked
package io.tidecube.parquet;

import org.jspecify.annotations.NullMarked;
