package io.rowferry.engine.connector;

import java.time.Instant;

/** A file as a listing showed it. The path starts at the connection's root. */
public record StoredFile(String path, long size, Instant modified) {}
