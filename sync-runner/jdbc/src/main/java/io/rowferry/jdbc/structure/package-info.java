/** What all dialects share when they give a new table the source's indexes, constraints and defaults. */
package io.rowferry.jdbc.structure;
