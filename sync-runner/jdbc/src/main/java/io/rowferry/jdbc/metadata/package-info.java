/**
 * Rowferry's own tables beside the users': state, the run log and rejected rows.
 * docs/reference/formats.md describes them.
 */
package io.rowferry.jdbc.metadata;
