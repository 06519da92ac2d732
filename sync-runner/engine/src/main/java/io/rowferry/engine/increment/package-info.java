/**
 * Which rows a run reads, and what it stores with them so that the next run misses none and repeats none.
 * docs/guides/increments.md says what each way can see, and docs/reference/formats.md what it stores.
 */
package io.rowferry.engine.increment;
