/**
 * The global dictionary, which gives each value of an exact distinct column a dense, permanent id.
 */
@NullMarked
package io.tidecube.dictionary;

import org.jspecify.annotations.NullMarked;
