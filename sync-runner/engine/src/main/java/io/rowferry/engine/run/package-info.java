/**
 * Takes a run from start to end: its identity, its state and the attempt. It also has the commands that only read,
 * {@code plan} and {@code verify}.
 */
package io.rowferry.engine.run;
