/** Jobs that build segments from files, kept events or old records, beside the stream. */
@NullMarked
package io.tidecube.load;

import org.jspecify.annotations.NullMarked;
