package io.tidecube.parquet;

import java.io.Serializable;

/** A finished Parquet file, with the CRC-32 of its footer. The footer has each chunk's. */
public record StoredFile(String path, long bytes, int footerBytes, int footerChecksum)
    implements Serializable {}
