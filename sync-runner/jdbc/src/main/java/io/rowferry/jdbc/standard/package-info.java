/**
 * Every database that is reached through standard JDBC alone. What sets one apart is its {@link
 * io.rowferry.jdbc.standard.DialectProfile}; no class here knows a database by name.
 */
package io.rowferry.jdbc.standard;
