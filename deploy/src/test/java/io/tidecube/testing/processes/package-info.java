/** Real servers for tests, each in a process of its own on loopback. They need Linux. */
@NullMarked
package io.tidecube.testing.processes;

import org.jspecify.annotations.NullMarked;
