/** Turns JSON documents into rows, wherever they come from. It finds their fields and types, and applies the filter. */
package io.rowferry.streams.document;
