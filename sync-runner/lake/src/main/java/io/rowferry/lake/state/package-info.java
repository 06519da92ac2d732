/** The state store, the run log and the rejected rows of a table. docs/formats.md has the format. */
package io.rowferry.lake.state;
