/** Describes tables and their columns' types, in terms that every connector shares. It holds only values. */
package io.rowferry.engine.table;
