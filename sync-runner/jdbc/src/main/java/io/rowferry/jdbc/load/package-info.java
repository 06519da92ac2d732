/**
 * Writes to a database, in one transaction from the first row to the commit. It uses dialects only through their
 * interfaces.
 */
package io.rowferry.jdbc.load;
