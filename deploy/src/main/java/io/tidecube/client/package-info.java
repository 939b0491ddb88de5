/** What programs use to talk to a running server and its brokers. */
@NullMarked
package io.tidecube.client;

import org.jspecify.annotations.NullMarked;
