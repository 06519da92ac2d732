/** Holds rows while they travel, in reused cells and batches of bytes. No object is made for a value. */
package io.rowferry.engine.row;
