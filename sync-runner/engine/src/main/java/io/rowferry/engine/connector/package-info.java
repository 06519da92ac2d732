/** What a connector implements, and what it promises. A connector sees this package and the values that it names. */
package io.rowferry.engine.connector;
