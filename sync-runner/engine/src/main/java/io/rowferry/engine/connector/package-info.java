/**
 * The interfaces that a connector implements, and the guarantees that it must give. A connector uses this package and
 * the value types that it refers to. docs/internals/writing-a-connector.md shows how to write one.
 */
package io.rowferry.engine.connector;
