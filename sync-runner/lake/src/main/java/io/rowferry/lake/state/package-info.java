/** The state store, the run log and the rejected rows of a table. docs/reference/formats.md has the format. */
package io.rowferry.lake.state;
