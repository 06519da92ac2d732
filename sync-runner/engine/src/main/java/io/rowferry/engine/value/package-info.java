/**
 * Converts a value of one type into the same value of another, or finds that it is dirty. Everything here is a pure
 * function on cells.
 */
package io.rowferry.engine.value;
