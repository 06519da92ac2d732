/** Reads files as the rows of one table, and finds their columns, types and splits. */
package io.rowferry.files.source;
