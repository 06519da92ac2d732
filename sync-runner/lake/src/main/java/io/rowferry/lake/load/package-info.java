/**
 * Writes to an Iceberg table. It designs a new table, writes an attempt's files, works out which rows they replace, and
 * commits once.
 */
package io.rowferry.lake.load;
