/** Reaches the two parts of a lake: the catalog that knows its tables, and the storage that holds their files. */
package io.rowferry.lake.catalog;
