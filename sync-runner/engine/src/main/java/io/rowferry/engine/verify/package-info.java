/** Evidence that rows arrived: the checksum before a commit, and the comparison of a source with its target. */
package io.rowferry.engine.verify;
