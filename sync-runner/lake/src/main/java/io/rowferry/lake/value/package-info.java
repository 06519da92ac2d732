/** Converts Iceberg's types and values to and from the engine's. */
package io.rowferry.lake.value;
