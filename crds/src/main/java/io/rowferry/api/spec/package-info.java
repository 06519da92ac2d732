/**
 * The specs that users write. Every component may be null, because a mapping is a partial spec, and a schema default in
 * it would override the batch's value. The {@code ...OrDefault} methods supply the defaults. The package depends only
 * on Jackson.
 */
package io.rowferry.api.spec;
