/** Settings that refer to environment variables, which is how secrets are given. */
@NullMarked
package io.tidecube.environment;

import org.jspecify.annotations.NullMarked;
