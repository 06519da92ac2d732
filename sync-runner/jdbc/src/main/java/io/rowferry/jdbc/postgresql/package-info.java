/**
 * The dialect of PostgreSQL. Every setting is local to a transaction, so that it works behind PgBouncer and does not
 * leak to other clients.
 */
package io.rowferry.jdbc.postgresql;
