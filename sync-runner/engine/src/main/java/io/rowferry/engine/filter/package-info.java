/** Parses {@code where} conditions and tests rows against them, for the stores that have no SQL of their own. */
package io.rowferry.engine.filter;
