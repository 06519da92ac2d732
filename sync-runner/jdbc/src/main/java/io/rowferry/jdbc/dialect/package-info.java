/**
 * The interfaces that a dialect implements, and the connections and SQL helpers that all dialects share. Nothing here
 * knows a particular database.
 */
package io.rowferry.jdbc.dialect;
