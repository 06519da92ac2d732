/** Turns rows into bytes and back. Each format has one class for reading and one for writing. */
package io.rowferry.files.format;
