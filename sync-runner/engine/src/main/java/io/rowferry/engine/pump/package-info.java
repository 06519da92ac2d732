/**
 * Moves rows from a source to a target. Each reader's thread converts rows and packs them into batches, and the
 * caller's thread writes the batches.
 */
package io.rowferry.engine.pump;
