package io.tidecube.catalog;

import java.util.Set;

/**
 * A user as stored.
 *
 * @param verifier checks their password, and cannot give it back. No two are alike.
 * @param allCubes whether they are granted every cube, those created later too
 * @param cubeUuids the cubes and lookups that they are granted one by one
 */
public record User(
    String name, boolean operator, String verifier, boolean allCubes, Set<String> cubeUuids) {}
