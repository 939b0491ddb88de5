/** Where immutable files are kept. */
@NullMarked
package io.tidecube.files;

import org.jspecify.annotations.NullMarked;
