/**
 * Decides which rows a run reads, and what it stores with them so that the next run misses none and repeats none.
 * docs/guides/increments.md says which changes each strategy can see, and docs/reference/formats.md what it stores.
 */
package io.rowferry.engine.increment;
