/** The HTTP API. */
@NullMarked
package io.tidecube.http;

import org.jspecify.annotations.NullMarked;
