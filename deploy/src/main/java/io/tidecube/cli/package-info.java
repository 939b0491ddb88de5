/** The tidecube command. All but serve and demo are clients of the HTTP API. */
@NullMarked
package io.tidecube.cli;

import org.jspecify.annotations.NullMarked;
