/** Asks the pods of long runs how far they are, for their tasks' status. It only reads. */
package io.rowferry.operator.progress;
