/** Reads one snapshot of an Iceberg table. */
package io.rowferry.lake.source;
