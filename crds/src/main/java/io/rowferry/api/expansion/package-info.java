/** Turns a batch and its source's tables into named tasks. It is pure, so the operator and the command line agree. */
package io.rowferry.api.expansion;
