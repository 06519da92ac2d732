/** Proves that rows have arrived, with the checksum before a commit and with the comparison behind {@code verify}. */
package io.rowferry.engine.verify;
