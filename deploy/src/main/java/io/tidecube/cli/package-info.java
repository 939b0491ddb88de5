/** The tidecube command. Most of its commands are clients of the HTTP API. */
@NullMarked
package io.tidecube.cli;

import org.jspecify.annotations.NullMarked;
