/**
 * Reads any relational database: it builds the queries, splits the rows and holds the snapshot. It uses dialects only
 * through their interfaces.
 */
package io.rowferry.jdbc.source;
