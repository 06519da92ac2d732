/** Runs one attempt in this process. It loads the connectors, reports progress, and ends the attempt on a signal. */
package io.rowferry.cli.running;
