package io.tidecube.catalog;

import java.time.Instant;

/** What may be shown of a token. Its text is never stored. */
public record Token(String id, String user, Instant createdAt) {}
