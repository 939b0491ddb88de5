/**
 * The kinds of Flink cluster that jobs run on: inside this process, a session, or an application.
 */
@NullMarked
package io.tidecube.flink;

import org.jspecify.annotations.NullMarked;
