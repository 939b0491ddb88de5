/** What the process provides: threads, and the environment variables by which secrets are given. */
@NullMarked
package io.tidecube.environment;

import org.jspecify.annotations.NullMarked;
